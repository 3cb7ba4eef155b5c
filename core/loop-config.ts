import { z } from 'zod';
import { AgentName } from './agents.ts';
import { Id, Reference, Settings } from './basics.ts';
import { WritesMode } from './effects.ts';
import { AccountIds, ShortText } from './fields.ts';

/** One entry of `loops.json`. Its kind's manifest checks `settings`. */
export const LoopConfig = z.strictObject({
  id: Id,
  kind: Reference,
  name: ShortText.optional(),
  use: AccountIds.default([]),
  notify: AccountIds.default([]),
  /** Five-field cron. */
  schedule: ShortText,
  /** An IANA zone. Without one the loop follows the Mac's. */
  tz: ShortText.optional(),
  agent: AgentName.default('claude'),
  model: ShortText.optional(),
  /** Takes over while `agent` is at its limit or inside the owner's reserve. */
  fallbackAgent: AgentName.optional(),
  writes: WritesMode.default('act'),
  /** Scheduled work waits for the next day once either is reached. */
  dailyItems: z.int().positive().optional(),
  dailyTokens: z.int().positive().optional(),
  settings: Settings.default({}),
  /** It was imported, and cannot run until the owner has accepted its terms. */
  awaitsAcceptance: z.literal(true).optional(),
});
export type LoopConfig = z.infer<typeof LoopConfig>;
