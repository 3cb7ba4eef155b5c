import type { Environment } from '../../core/basics.ts';
import type { Cli, Failure, Listener } from '../agents/driver.ts';
import type { ToolServer } from './tool-server.ts';

/** Where a protocol puts what it reads during one turn. */
export interface TurnListener extends Pick<Listener, 'model' | 'usage' | 'windows'> {
  text(text: string): void;
  /** The next text belongs to a new message. */
  paragraph(): void;
  /** The first one counts. */
  end(failure?: Failure): void;
}

export interface Start {
  readonly cli: Cli;
  readonly instructions: string;
  readonly tools: ToolServer;
  /** Private, empty and removed at the end. The CLI runs in it. */
  readonly folder: string;
  /** Starts the CLI, once. It returns the function that writes one value to it as a line of JSON. */
  spawn(
    launch: { args: readonly string[]; env: Environment },
    onLine: (line: unknown) => void,
  ): (value: unknown) => void;
  /** Ends the session, because the agent is not what was asked for. */
  abort(failure: Failure): void;
}

export interface Connection {
  /** Never called before the last turn has ended. */
  prompt(text: string, listener: TurnListener): void;
  steer?: (text: string) => Promise<boolean>;
  interrupt(): void;
}

/** All that differs between CLIs in a session. Queueing, deadlines and settling are shared. */
export type Protocol = (start: Start) => Promise<Connection>;
