import { z } from 'zod';
import { Instant, Reference } from '../basics.ts';
import { Level, Person, Seat } from '../bots/seat.ts';
import { BotStanding } from '../bots/standing.ts';
import { ChatChannel, ChatMessage, ChatPlace } from '../capabilities/chat.ts';
import { method, Nothing } from '../protocol/rpc.ts';

export const BotView = Seat.extend({
  id: z.string(),
  title: z.string(),
  /** Its chat account. */
  account: z.string().optional(),
  ...BotStanding.shape,
  /** While a pairing code is good. */
  pairingUntil: Instant.optional(),
  /** How often each person has woken it in the last hour and the last 24. */
  usage: z.array(Person.extend({ isOwner: z.boolean(), hour: z.number(), day: z.number() })),
  /** Soonest first. */
  reminders: z.array(ChatPlace.extend({ at: Instant, person: Person, about: z.string() })),
});
export type BotView = z.infer<typeof BotView>;

export const HeardMessage = ChatMessage.extend({
  /** Why it woke the bot or did not, as a sentence. */
  verdict: z.string().optional(),
  /** A turn has handled it. */
  isRead: z.boolean(),
  /** The run that it woke. */
  run: z.string().optional(),
});
export type HeardMessage = z.infer<typeof HeardMessage>;

export const ThreadView = z.object({
  ...ChatPlace.shape,
  /** The oldest and the newest of the messages that are kept. */
  first: HeardMessage,
  last: HeardMessage,
  remindAt: Instant.optional(),
});
export type ThreadView = z.infer<typeof ThreadView>;

const ById = z.object({ id: Reference });
const OnThread = ById.extend({ channel: Reference, thread: Reference });
/** By id, or by name with or without its #. */
const OnChannel = ById.extend({ channel: z.string().trim().min(1).max(200) });

/** A bot is a loop of the kind `bot`, so the loop calls add, change, pause and remove it. Its topic is `status`. */
export const botCalls = {
  'bot.list': method(Nothing, z.array(BotView)),
  /** Whoever sends the bot this code by direct message becomes its owner. It works once. */
  'bot.pair': method(ById, z.object({ code: z.string(), until: Instant })),
  'bot.unpair': method(ById, BotView),
  /** Asks the service which channels the bot is in. */
  'bot.channels': method(ById, z.array(ChatChannel)),
  /** Admits one of those, or changes its level. */
  'bot.admit': method(OnChannel.extend({ level: Level.default('mentions') }), BotView),
  /** Takes the admission back, and forgets what was said there. */
  'bot.dismiss': method(OnChannel, BotView),
  /** Tries the connection now, rather than after its back-off. */
  'bot.reconnect': method(ById, BotView),
  /** Drops a thread's reminder, as a reply would. */
  'bot.cancelReminder': method(OnThread, BotView),
  /** Newest first. */
  'bot.threads': method(ById.extend({ limit: z.int().min(1).max(200).default(30) }), z.array(ThreadView)),
  /** Its newest messages, oldest first. */
  'bot.thread': method(OnThread, z.array(HeardMessage)),
};
