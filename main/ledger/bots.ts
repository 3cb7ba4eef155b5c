import type { Database } from 'better-sqlite3';
import { z } from 'zod';
import { Instant } from '../../core/basics.ts';
import { AskedChange } from '../../core/bots/requests.ts';
import { Seat } from '../../core/bots/seat.ts';
import { keyed, type Keyed } from './documents.ts';

const SeatRow = Seat.extend({
  bot: z.string(),
  pairing: z.object({ hash: z.string(), until: Instant }).optional(),
  /** Nothing before this time can have been missed. It is a message's, since the service's clock is not this Mac's. */
  heardThrough: Instant,
  /** The codes of the cards that the owner has been sent. */
  told: z.array(z.string()),
});
export type SeatRow = z.infer<typeof SeatRow>;

/** Removing a seat removes its messages and wakes. */
export function seatsTable(db: Database): Keyed<SeatRow> {
  return keyed(db, 'seats', 'bot', SeatRow);
}

const ApprovedChange = z.object({
  id: z.string(),
  bot: z.string(),
  change: AskedChange,
  /** The issue loop that works it. */
  loop: z.string(),
  approvedAt: Instant,
  /** What its thread has last been told. */
  told: z.enum(['nothing', 'failed', 'result']),
});
export type ApprovedChange = z.infer<typeof ApprovedChange>;

export function approvedChangesTable(db: Database): Keyed<ApprovedChange> {
  return keyed(db, 'approved_changes', 'id', ApprovedChange);
}
