import { z } from 'zod';
import { Instant } from '../basics.ts';

/** Where a conversation takes place. In a direct message, `thread` may be the channel itself. */
export const ChatPlace = z.strictObject({ channel: z.string(), thread: z.string() });
export type ChatPlace = z.infer<typeof ChatPlace>;

export const ChatMarkState = z.enum(['working', 'done', 'blocked']);
export type ChatMarkState = z.infer<typeof ChatMarkState>;

export const ChatMessage = z.object({
  /** Unique within its channel, and the same however often it is delivered. */
  id: z.string(),
  /** The Slack team or Discord server; empty for a direct message that has none. */
  workspace: z.string(),
  /** A message that is in no thread yet names the thread that a reply to it would start. */
  ...ChatPlace.shape,
  isDirect: z.boolean(),
  sender: z.object({
    id: z.string(),
    name: z.string(),
    /** `self` is this bot. `bot` is any other program, webhooks included. `guest` is from another organisation. */
    kind: z.enum(['person', 'guest', 'bot', 'self']),
  }),
  /** Plain text, with mentions as @name. */
  text: z.string(),
  /** By name, which @everyone and the like are not. */
  mentionsBot: z.boolean(),
  at: Instant,
  url: z.string().optional(),
  /** The progress notes that bots left on it, when it is read with its thread. A note is never a message itself. */
  marks: z.array(z.object({ by: z.string(), state: ChatMarkState, note: z.string() })).optional(),
});
export type ChatMessage = z.infer<typeof ChatMessage>;

export const ChatEvent = z.discriminatedUnion('type', [
  z.object({ type: z.literal('message'), message: ChatMessage }),
  /** The bot was added to a channel. `by` is absent when the service does not say. */
  z.object({
    type: z.literal('invited'),
    workspace: z.string(),
    channel: z.string(),
    channelName: z.string(),
    by: z.string().optional(),
  }),
]);
export type ChatEvent = z.infer<typeof ChatEvent>;

export const ChatChannel = z.object({ id: z.string(), name: z.string(), workspace: z.string() });
export type ChatChannel = z.infer<typeof ChatChannel>;

export const ChatIdentity = z.object({ id: z.string(), name: z.string(), workspaces: z.array(z.string()) });
export type ChatIdentity = z.infer<typeof ChatIdentity>;

export interface ChatListener {
  /** The event is acknowledged only once this has resolved, so one that could not be stored comes again. */
  event(event: ChatEvent): Promise<void>;
  /** `connected` comes after each reconnection too, when events may have been missed. */
  state(state: 'connected' | 'reconnecting'): void;
}

/** A bot's seat in a team's chat. Every connection is outbound. */
export interface Chat {
  identity(): Promise<ChatIdentity>;
  /** Reconnects by itself until the job stops. Throws when that cannot help, as with a revoked token. */
  listen(listener: ChatListener): Promise<void>;
  /** Those that the bot is in. */
  channels(): Promise<ChatChannel[]>;
  /** Its newest messages, oldest first. */
  thread(place: ChatPlace): Promise<ChatMessage[]>;
  /** What was said in a channel and its threads after a time, oldest first. */
  since(channel: string, after: string): Promise<ChatMessage[]>;
}
