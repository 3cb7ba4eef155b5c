import type { AgentName, AgentProbe } from '../core/agents.ts';
import type { LiveChat } from './bots/listener.ts';
import type { Changes } from './changes.ts';
import type { Courier } from './effects/courier.ts';
import type { StorageTrouble } from './health/storage.ts';
import type { Ledger } from './ledger/index.ts';
import type { Log } from './log.ts';
import type { LoopsFile } from './loops/file.ts';
import type { Clock, Platform } from './platform.ts';
import type { Vault } from './vault/vault.ts';

/** Work in progress that can be told to stop, and waited for. `ended` never rejects. */
export interface Task {
  readonly stop: AbortController;
  readonly ended: Promise<void>;
}

export interface ActiveRun extends Task {
  readonly loop: string;
  readonly lane: 'full' | 'light' | 'punctual' | `bot/${string}`;
}

/** What main holds for one sign-in. An access token is never stored. */
export interface HeldTokens {
  access?: { readonly token: string; readonly renewAt: number; readonly scopes: readonly string[] };
  refreshing?: Promise<NonNullable<HeldTokens['access']>>;
  /** A new refresh token that is not in the vault yet. */
  rotated?: string;
}

/** What is true only while this process lives. All else is in the ledger. */
export interface Live {
  readonly runs: Map<string, ActiveRun>;
  readonly jobs: Set<Task>;
  /** The try that each batch is having. */
  readonly deliveries: Map<string, Promise<void>>;
  /** By loop. */
  readonly couriers: Map<string, Courier>;
  /** When each rate-limited channel may have its next message. */
  readonly channelFreeAt: Map<string, number>;
  readonly probes: Map<AgentName, { readonly at: number; readonly probe: Promise<AgentProbe> }>;
  readonly tokens: Map<string, HeldTokens>;
  readonly chat: LiveChat;
  power: { readonly asleep: boolean; readonly wokeAt?: number };
  startedAt: number;
  /** What the clock read when the scheduler last looked. */
  lookedAt?: number;
  /** Set while the ledger cannot be used. */
  storage?: StorageTrouble | undefined;
  quitting: boolean;
}

/** The engine's parts, which its plain functions take as their first argument. */
export interface Context {
  readonly platform: Platform;
  readonly clock: Clock;
  readonly log: Log;
  readonly ledger: Ledger;
  readonly vault: Vault;
  readonly loops: LoopsFile;
  readonly changes: Changes;
  readonly live: Live;
  /** Has the scheduler look at everything again, as soon as the current code has finished. */
  wake(): void;
  /** For an account that signs in through the browser. It may start a job of its own. */
  accessToken(account: string): Promise<string>;
}
