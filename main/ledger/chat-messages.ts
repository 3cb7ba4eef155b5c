import type { Database } from 'better-sqlite3';
import { z } from 'zod';
import { HeardMessage } from '../../core/api/bots.ts';
import { Instant } from '../../core/basics.ts';
import type { ChatPlace } from '../../core/capabilities/chat.ts';
import { documents } from './documents.ts';

const MOST_IN_A_THREAD = 100;

const MessageRow = HeardMessage.extend({
  bot: z.string(),
  /** This Mac's time, for one that was heard as it was said. Its age goes by this, so a wrong clock adds none. */
  heardAt: Instant.optional(),
});
export type MessageRow = z.infer<typeof MessageRow>;

/** What each bot has heard. A message has no verdict between being stored and being judged. */
export interface ChatMessagesTable {
  put(message: MessageRow): MessageRow;
  get(bot: string, channel: string, id: string): MessageRow | undefined;
  /** Oldest first. */
  unjudged(limit: number): MessageRow[];
  /** The thread's newest, oldest first. */
  inThread(bot: string, place: ChatPlace): MessageRow[];
  /** Its oldest that has any text. */
  firstInThread(bot: string, place: ChatPlace): MessageRow | undefined;
  /** The last of each thread, newest first. */
  lastOfThreads(bot: string, limit: number): MessageRow[];
  /** The last that woke the bot in each thread, newest first. */
  lastWakers(bot: string, limit: number): MessageRow[];
  forgetChannel(bot: string, channel: string): void;
  prune(before: string): void;
}

export function chatMessagesTable(db: Database): ChatMessagesTable {
  const rows = documents(db, 'chat_messages', MessageRow);
  const lastInEachThread = (condition: string) => (bot: string, limit: number) =>
    rows.all(
      `WHERE seq IN (SELECT max(seq) FROM chat_messages WHERE bot = ? AND ${condition} GROUP BY channel, thread)
        ORDER BY at DESC, seq DESC LIMIT ?`,
      bot,
      limit,
    );
  return {
    put: rows.put,
    get: (bot, channel, id) => rows.one('WHERE bot = ? AND channel = ? AND id = ?', bot, channel, id),
    unjudged: (limit) => rows.all('WHERE verdict IS NULL ORDER BY at, seq LIMIT ?', limit),
    inThread: (bot, { channel, thread }) =>
      rows
        .all(
          'WHERE bot = ? AND channel = ? AND thread = ? ORDER BY at DESC, seq DESC LIMIT ?',
          bot,
          channel,
          thread,
          MOST_IN_A_THREAD,
        )
        .toReversed(),
    firstInThread: (bot, { channel, thread }) =>
      rows.one(
        "WHERE bot = ? AND channel = ? AND thread = ? AND doc ->> 'text' != '' ORDER BY at, seq LIMIT 1",
        bot,
        channel,
        thread,
      ),
    lastOfThreads: lastInEachThread('TRUE'),
    lastWakers: lastInEachThread("doc ->> 'run' IS NOT NULL"),
    forgetChannel: (bot, channel) => void rows.remove('WHERE bot = ? AND channel = ?', bot, channel),
    prune: (before) => void rows.remove('WHERE at < ?', before),
  };
}
