import { z } from 'zod';
import { Instant } from '../basics.ts';
import { AskedChange, RepositoryRef } from '../bots/requests.ts';
import { Reach } from '../bots/seat.ts';
import { ChangeWish, Mark, Speech } from '../bots/speech.ts';
import { ChatChannel, ChatEvent, ChatIdentity, ChatMessage, ChatPlace } from '../capabilities/chat.ts';
import { Problem } from '../problem.ts';
import { Item } from '../runs.ts';
import { Done, method, Nothing } from './rpc.ts';

export const Listening = z.object({ bot: z.string(), account: z.string() });
export type Listening = z.infer<typeof Listening>;

/** The one thread that a bot's run serves. */
export const Conversation = z.object({
  account: z.string(),
  place: ChatPlace,
  reach: Reach,
  repositories: z.array(RepositoryRef),
});
export type Conversation = z.infer<typeof Conversation>;

export const ChatTurn = z.object({
  item: Item,
  cause: z.enum(['message', 'reminder']),
  /** The ids of the messages that woke it. */
  messages: z.array(z.string()),
});
export type ChatTurn = z.infer<typeof ChatTurn>;

export const ThreadMessage = ChatMessage.extend({ isRead: z.boolean(), isFromOwner: z.boolean() });
export type ThreadMessage = z.infer<typeof ThreadMessage>;

/** A channel in which something may have been missed since a time, and the bot's own threads there. */
export const Gap = z.object({ channel: z.string(), after: Instant, threads: z.array(z.string()) });
export type Gap = z.infer<typeof Gap>;

const OfBot = z.object({ bot: z.string() });

export const listenerCalls = {
  'chat.identified': method(OfBot.extend({ identity: ChatIdentity }), Done),
  'chat.connected': method(OfBot.extend({ channels: z.array(ChatChannel) }), z.array(Gap)),
  'chat.caughtUp': method(OfBot, Done),
  'chat.reconnecting': method(OfBot, Done),
  /** Answers once the event is stored. */
  'chat.event': method(OfBot.extend({ event: ChatEvent }), Done),
  /** Answers when it is time to try again. */
  'chat.lost': method(OfBot.extend({ problem: Problem }), Done),
};

/** None of these names a thread: main knows which one the run serves. Each write answers with words for the agent. */
export const conversationCalls = {
  /** The thread's next turn. It waits a little for a follow-up, and answers with nothing when the run should end. */
  'chat.next': method(Nothing, ChatTurn.optional()),
  'chat.read': method(Nothing, z.array(ThreadMessage)),
  'chat.send': method(Speech, z.string()),
  'chat.mark': method(Mark, z.string()),
  'chat.request': method(
    ChangeWish.extend(AskedChange.pick({ repository: true, project: true }).shape),
    z.string(),
  ),
};
