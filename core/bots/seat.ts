import { z } from 'zod';
import { DAY, Instant } from '../basics.ts';
import { ChatChannel, ChatIdentity, type ChatMessage } from '../capabilities/chat.ts';

export const HIBERNATES_AFTER = 7 * DAY;

/** Which of a channel's messages wake the bot. */
export const Level = z.enum(['all', 'mentions', 'nothing']);
export type Level = z.infer<typeof Level>;

export const AdmittedChannel = ChatChannel.extend({ level: Level, admittedAt: Instant });
export type AdmittedChannel = z.infer<typeof AdmittedChannel>;

export const Person = z.object({ id: z.string(), name: z.string() });
export type Person = z.infer<typeof Person>;

/** What binds a bot to one chat. Only the owner's own acts change who and where it answers. */
export const Seat = z.object({
  identity: ChatIdentity.optional(),
  /** Whoever sent the pairing code, and the direct messages in which they did. */
  owner: Person.extend({ channel: z.string(), pairedAt: Instant }).optional(),
  channels: z.array(AdmittedChannel),
  lastUsedAt: Instant,
});
export type Seat = z.infer<typeof Seat>;

/**
 * What a turn can reach. It follows from the place alone, never from who spoke: all that is said in a
 * channel is read by teammates and may be steered by them, so there the owner gets no more than they do.
 */
export const Reach = z.enum(['private', 'shared']);
export type Reach = z.infer<typeof Reach>;

/** Undefined where the bot may neither listen nor speak. */
export function reachIn({ owner, channels }: Seat, channel: string): Reach | undefined {
  if (!owner) return undefined;
  if (channels.some(({ id }) => id === channel)) return 'shared';
  return owner.channel === channel ? 'private' : undefined;
}

export function isFromOwner({ owner }: Seat, { sender }: Pick<ChatMessage, 'sender'>): boolean {
  return sender.kind === 'person' && sender.id === owner?.id;
}

export function isHibernating({ lastUsedAt }: Seat, now: number): boolean {
  return now - Date.parse(lastUsedAt) >= HIBERNATES_AFTER;
}
