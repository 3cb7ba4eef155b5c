import type { Database } from 'better-sqlite3';
import { z } from 'zod';
import { Instant } from '../../core/basics.ts';
import { Person } from '../../core/bots/seat.ts';
import { ChatPlace } from '../../core/capabilities/chat.ts';
import { documents } from './documents.ts';

/** One reason for a bot to take a turn. Each counts against its person's budget. */
const Wake = z.object({
  id: z.string(),
  bot: z.string(),
  ...ChatPlace.shape,
  /** The message that woke it, or that the reminder goes back to. */
  message: z.string(),
  person: Person,
  /** 0 for a message; for a reminder, how many there have been since one. */
  reminders: z.number(),
  at: Instant,
  /** Only a reminder is ever `later`. */
  state: z.enum(['later', 'due', 'settled']),
  run: z.string().optional(),
  /** The ids of the messages that its turn had pulled when it last spoke. */
  answered: z.array(z.string()).optional(),
});
export type Wake = z.infer<typeof Wake>;

export interface ChatWakesTable {
  put(wake: Wake): Wake;
  get(id: string): Wake | undefined;
  /** Oldest first. */
  inState(bot: string, state: 'later' | 'due'): Wake[];
  /** Those that came due after a time. */
  since(bot: string, after: string): Wake[];
  /** One of those that the run is for. They are all in one thread. */
  ofRun(bot: string, run: string): Wake | undefined;
  remove(id: string): void;
  prune(before: string): void;
}

export function chatWakesTable(db: Database): ChatWakesTable {
  const rows = documents(db, 'chat_wakes', Wake);
  return {
    put: rows.put,
    get: (id) => rows.one('WHERE id = ?', id),
    inState: (bot, state) => rows.all('WHERE bot = ? AND state = ? ORDER BY at, seq', bot, state),
    since: (bot, after) => rows.all("WHERE bot = ? AND state IN ('due', 'settled') AND at > ?", bot, after),
    ofRun: (bot, run) => rows.one("WHERE bot = ? AND doc ->> 'run' = ?", bot, run),
    remove: (id) => void rows.remove('WHERE id = ?', id),
    prune: (before) => void rows.remove("WHERE state = 'settled' AND at < ?", before),
  };
}
