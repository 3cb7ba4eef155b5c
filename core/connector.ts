import { z } from 'zod';
import { Instant, Settings } from './basics.ts';
import type { Calendar } from './capabilities/calendar.ts';
import type { Changes } from './capabilities/changes.ts';
import type { Chat } from './capabilities/chat.ts';
import type { Ci } from './capabilities/ci.ts';
import type { CodeHost, RegistryCredential } from './capabilities/code.ts';
import type { Feeds } from './capabilities/feeds.ts';
import type { IssueTracker } from './capabilities/issues.ts';
import type { Mailbox } from './capabilities/mail.ts';
import type { Pages } from './capabilities/pages.ts';
import type { WebSearch } from './capabilities/search.ts';
import type { Tags } from './capabilities/tags.ts';
import type { Todos } from './capabilities/todos.ts';
import { EffectKind, type Effect, type EffectResult } from './effects.ts';
import { Problem } from './problem.ts';

/** An account without its secret. */
export const Account = z.object({ id: z.string(), type: z.string(), settings: Settings });
export type Account = z.infer<typeof Account>;

/** What one job may touch: these accounts, their read routes, and the routes of these effects. */
export const Grant = z.object({ accounts: z.array(Account), effects: z.array(EffectKind) });
export type Grant = z.infer<typeof Grant>;

/** How one part of an account, such as one of its feeds, fared when it was last read. */
export const PartHealth = z.object({
  name: z.string(),
  url: z.string().optional(),
  at: Instant,
  problem: Problem.optional(),
});
export type PartHealth = z.infer<typeof PartHealth>;

export const AccountTest = z.object({
  ok: z.boolean(),
  /** Who is signed in, or what was reached. */
  identity: z.string().optional(),
  /** Permissions that the account lacks, as the service names them. */
  missing: z.array(z.string()),
  warnings: z.array(z.string()),
  parts: z.array(PartHealth).optional(),
  problem: Problem.optional(),
});
export type AccountTest = z.infer<typeof AccountTest>;

export const Peek = z.object({
  items: z.array(z.object({ title: z.string(), url: z.string().optional(), start: z.string().optional() })),
  errors: z.array(z.string()),
});
export type Peek = z.infer<typeof Peek>;

/** An open account. It has a member for each capability that its manifest declares. */
export interface Connection {
  /** Throws a problem when the account cannot be used at all. A channel's test sends a message. */
  test(): Promise<Omit<AccountTest, 'ok' | 'problem'>>;
  peek(range: { from?: string; to?: string }): Promise<Peek>;
  readonly issues?: IssueTracker;
  readonly code?: CodeHost;
  readonly changes?: Changes;
  readonly ci?: Ci;
  readonly tags?: Tags;
  readonly todos?: Todos;
  readonly pages?: Pages;
  readonly chat?: Chat;
  readonly registry?: () => Promise<RegistryCredential>;
  readonly mail?: Mailbox;
  readonly calendar?: Calendar;
  readonly feeds?: Feeds;
  readonly search?: WebSearch;
  readonly writer?: EffectWriter;
}

/** A push is git's work, so the workspace performs it with the code host's remote. */
export type ServiceEffect = Exclude<Effect, { kind: 'branch.push' }>;

export interface EffectWriter {
  /** Tries once. Throws an `unconfirmed` problem when the write may have happened all the same. */
  perform(effect: ServiceEffect, key: string): Promise<EffectResult>;
  /** Looks for an earlier write by its key. Absent where the service cannot be asked. */
  readonly lookUp?: (effect: ServiceEffect, key: string) => Promise<EffectResult | undefined>;
}
