import type { Database } from 'better-sqlite3';
import { z } from 'zod';
import { Instant } from '../../core/basics.ts';
import { keyed, type Keyed } from './documents.ts';

/** How far a loop's slots are accounted for. */
const Cursor = z.object({
  loop: z.string(),
  schedule: z.string(),
  tz: z.string(),
  /** Every slot up to here has a run that stands for it. */
  through: Instant,
  /** How far it had got before the clock was set back. Some slots up to there have a run already. */
  reached: Instant.optional(),
  nextAt: Instant.optional(),
  /** A time between slots that the loop itself asked for. */
  wakeAt: Instant.optional(),
});
export type Cursor = z.infer<typeof Cursor>;

export function cursorsTable(db: Database): Keyed<Cursor> {
  return keyed(db, 'cursors', 'loop', Cursor);
}
