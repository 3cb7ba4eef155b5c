import type { AgentName, AgentNeeds } from '../../core/agents.ts';
import type { Settings } from '../../core/basics.ts';
import type { Account } from '../../core/connector.ts';
import type { OAuthClient } from '../../core/oauth.ts';
import type { Preferences } from '../../core/preferences.ts';
import type { Problem } from '../../core/problem.ts';

/** One thing that is to move in, under the name that the owner knows it by. */
export interface Belonging {
  readonly name: string;
  readonly notes: readonly string[];
}

export interface MovingAccount extends Belonging, Account {
  readonly secret?: string | undefined;
  /** Who is to sign in. */
  readonly address?: string;
}

export interface MovingLoop extends Belonging {
  /** Not checked yet. */
  readonly entry: Settings;
  readonly instructions: string;
}

export interface MovingClient extends OAuthClient {
  readonly secret?: string | undefined;
}

export interface MovingAgent extends AgentNeeds {
  readonly name: AgentName;
  readonly path?: string | undefined;
  readonly model?: string | undefined;
  readonly envNames: readonly string[];
}

/** What a source holds, in today's terms. Whether each fits in here is for the plan to say. */
export interface Belongings {
  readonly accounts: readonly MovingAccount[];
  readonly clients: readonly MovingClient[];
  readonly loops: readonly MovingLoop[];
  readonly instructions: string;
  readonly agents: readonly MovingAgent[];
  readonly preferences: Partial<Preferences>;
  readonly leftOut: readonly Belonging[];
  /** The places whose values the source does not hold. */
  readonly withheld: readonly string[];
  readonly warnings: readonly Problem[];
  /** Texts for the backup, by file name. */
  readonly originals: ReadonlyMap<string, string>;
}
