import type { z } from 'zod';
import type { AgentMode } from './agents.ts';
import type { LoopTemplate } from './api/loops.ts';
import type { Settings as LoopSettings } from './basics.ts';
import type { Capability } from './capabilities/names.ts';
import type { EffectKind } from './effects.ts';

/** One request that a connector may make. The transport refuses every other. */
export interface Route {
  readonly method: 'GET' | 'POST' | 'PUT' | 'PATCH';
  /** Below the account's base address; `:name` stands for one segment, and `*` alone for any path of a GET. */
  readonly path: string;
  /** Open to every job, or only to a job that performs this kind of effect. */
  readonly access: 'read' | EffectKind;
  /** For a write: all that its body may hold. */
  readonly body?: z.ZodType;
}

/** All that main and the window know about a service. Its words are `phrase`s. */
export interface ConnectorManifest<Settings extends z.ZodObject = z.ZodObject> {
  readonly type: string;
  readonly name: string;
  readonly summary: string;
  readonly capabilities: readonly Capability[];
  readonly settings: Settings;
  /** A schema that reads these typed settings first, where they need a parser too heavy for every process. */
  readerFor?(typed: Readonly<Record<string, unknown>>): Promise<z.ZodObject | undefined>;
  readonly secret?: {
    readonly label: string;
    /** An optional second value, such as a signing key. It travels after the first, on a line of its own. */
    readonly secondLabel?: string;
    /** For a second value that is no signing key. */
    readonly secondHelp?: string;
    /** Cleans up what was pasted, or says what is wrong with it without repeating it. */
    readonly schema: z.ZodType<string>;
  };
  /** The steps behind "Where do I get this?". */
  readonly guide: readonly string[];
  /** A text that the guide has the owner paste into the service. */
  readonly template?: { readonly copyLabel: string; readonly text: string };
  readonly routes: readonly Route[];
  readonly effects: readonly EffectKind[];
  /** What keeps the account from doing more: the service's own permissions, or Loop X's list of requests. */
  readonly protection?: string;
  /** The account signs in through the browser, and its client's `secret()` is then a fresh access token. */
  readonly oauth?: { readonly provider: 'google' | 'microsoft'; readonly scopes: readonly string[] };
  /** The least time between two messages, for a channel with a rate limit. */
  readonly messageGapMs?: number;
  /** The account has no page for changes and comments, so Review shows them. */
  readonly reviewsInApp?: boolean;
}

/** All that main and the window know about a kind of loop. Its words are `phrase`s. */
export interface LoopManifest<Settings extends z.ZodObject = z.ZodObject> {
  readonly kind: string;
  readonly name: string;
  readonly summary: string;
  readonly needs: readonly Capability[];
  /** What it makes use of when it is given such an account. */
  readonly accepts?: readonly Capability[];
  /** The most that its agent may do; absent when it uses none. `full` loops have a lane of their own. */
  readonly mode?: AgentMode;
  /** The policy refuses any other kind from this loop. Digests to the owner need no entry. */
  readonly effects: readonly EffectKind[];
  /** It looks often and speaks through its items' briefings, so a run's own digest goes out only with trouble. */
  readonly polls?: boolean;
  /** Its work is due on the minute, so it waits behind no other loop and ignores the owner's reserve. */
  readonly punctual?: boolean;
  /** Whether it has urgent news that needs no agent, and so gets a run for that while its own waits for one. */
  readonly warnsWithoutAgent?: (settings: Readonly<Record<string, unknown>>) => boolean;
  /** It may ask what the other loops have done. */
  readonly recaps?: boolean;
  /** It runs a project's commands, so it shares the lane of `full` loops whatever its mode. */
  readonly isLong?: boolean;
  /**
   * How the keys start of items from a window of time that only moves forward, and is far shorter than 90 days;
   * `''` for all. Mail needs no entry. Any other item can come back, so that it was handled is kept for good.
   */
  readonly passingKeys?: readonly string[];
  /** Its notes that only help, by how their names start. Only those that were written last are kept. */
  readonly hints?: { readonly prefix: string; readonly kept: number };
  /** Sentences for the permissions card, beyond what its mode and effects say. */
  readonly abilities?: readonly string[];
  /** For a kind whose loops differ in what they may do: what replaces the above for one with these settings. */
  reachOf?(settings: LoopSettings): Reach;
  readonly templates?: readonly LoopTemplate[];
  /** Empty for a kind that has no slots, because something else starts its runs. */
  readonly defaultSchedule: string;
  readonly settings: Settings;
}

export type Reach = Required<
  Pick<LoopManifest, 'needs' | 'accepts' | 'mode' | 'effects' | 'isLong' | 'abilities'>
>;
