import type { Environment } from '../../core/basics.ts';
import type { Image } from '../../core/capabilities/issues.ts';
import type { Cli, Failure, Listener } from '../agents/driver.ts';
import type { Confinement } from '../process/context.ts';
import type { ToolServer } from './tool-server.ts';

/** Where a protocol puts what it reads during one turn. Each report of usage adds to the last. */
export interface TurnListener extends Pick<Listener, 'model' | 'usage' | 'windows'> {
  text(text: string): void;
  /** The next text belongs to a new message. */
  paragraph(): void;
  /** The first one counts. `words` are the CLI's own, and go only to a run's timeline. */
  end(failure?: Failure, words?: string): void;
}

export interface Launch {
  /** The CLI's path, unless given. */
  readonly command?: string;
  readonly args: readonly string[];
  /** Added to the CLI's own environment, or to the confinement's. */
  readonly env: Environment;
  readonly confinement?: Confinement;
}

export interface Start {
  readonly cli: Cli;
  readonly instructions: string;
  readonly tools: ToolServer;
  /** Private, empty and removed at the end. The CLI runs in it. */
  readonly folder: string;
  /** Runs once the processes are gone, before the folder goes. */
  defer(action: () => Promise<void>): void;
  /** Starts the CLI, once. It returns the function that writes one value to it as a line of JSON. */
  spawn(launch: Launch, onLine: (line: unknown) => void): (value: unknown) => void;
  /** Ends the session, because the agent is not what was asked for. */
  abort(failure: Failure): void;
}

export interface Connection {
  /** Never called before the last turn has ended. */
  prompt(text: string, listener: TurnListener, images: readonly Image[]): void;
  steer?: (text: string) => Promise<boolean>;
  /** Called again and again until the turn has ended. */
  interrupt(): void;
}

/** All that differs between CLIs in a session. Queueing, deadlines and settling are shared. */
export type Protocol = (start: Start) => Promise<Connection>;
