import { MessageType, Routes } from 'discord-api-types/v10';
import { z } from 'zod';
import { instant } from '../../core/basics.ts';
import { ChatMarkState, type ChatMessage, type ChatPlace } from '../../core/capabilities/chat.ts';
import { t } from '../../core/i18n/index.ts';
import { SIGNS, THREAD_LENGTH, type Post } from '../chat/posts.ts';
import { remember } from '../chat/remember.ts';
import { listTooLong } from '../http/problems.ts';
import { Channel, hasThreads, isDirect, isForum, isThread } from './channels.ts';
import { Snowflake, unlessMissing, User, type Session } from './session.ts';
import { tagIn, toPlain } from './text.ts';

const PAGE_SIZE = 100;
const MAX_PAGES = 200;
/** An id is the milliseconds since 2015, followed by 22 other bits. */
const EPOCH = Date.UTC(2015, 0);
/** The others are notices, such as that a thread was started. */
const SPOKEN = new Set<number>([MessageType.Default, MessageType.Reply]);

export const Message = z.object({
  id: Snowflake,
  channel_id: Snowflake,
  type: z.number(),
  author: User,
  webhook_id: z.string().optional(),
  content: z.string(),
  timestamp: z.iso.datetime({ offset: true }),
  mentions: z.array(User).default([]),
  mention_roles: z.array(Snowflake).default([]),
  attachments: z.array(z.object({ filename: z.string() })).default([]),
  reactions: z
    .array(z.object({ me: z.boolean(), emoji: z.object({ name: z.string().nullish() }) }))
    .default([]),
});
type Message = z.infer<typeof Message>;

const Role = z.object({
  id: Snowflake,
  name: z.string(),
  tags: z.object({ bot_id: z.string().optional() }).optional(),
});
const Threads = z.object({ threads: z.array(Channel) });

export interface History {
  channelOf(id: string): Promise<Channel>;
  /** Where the place's replies are, once its thread has been started. */
  roomOf(place: ChatPlace): Promise<Channel | undefined>;
  toPosts(messages: readonly Message[]): Promise<Post[]>;
  thread(place: ChatPlace): Promise<Post[]>;
  since(channel: string, after: number): Promise<Post[]>;
}

export function linkTo({ home }: Session, room: Channel, message: string): string {
  return `${home.base.origin}/channels/${room.guild_id ?? '@me'}/${room.id}/${message}`;
}

export function openHistory(session: Session): History {
  const { get, transport } = session;
  const channelOf = remember((id) => get(Channel, Routes.channel(id)));
  const rolesOf = remember((guild) => get(Role.array(), Routes.guildRoles(guild)));

  async function toPost(message: Message, room: Channel): Promise<Post> {
    const { id, author, content, mentions } = message;
    const me = await session.me();
    const roles = room.guild_id && message.mention_roles.length > 0 ? await rolesOf(room.guild_id) : [];
    // Discord offers a bot's own role under the bot's name, and people pick either.
    const ownRole = roles.find(({ tags }) => tags?.bot_id === me.id);
    const names = new Map([
      ...roles.map((role) => [role.id, role.name] as const),
      ...mentions.map((user) => [user.id, nameOf(user)] as const),
    ]);
    const tag = tagIn(content);
    const files = tag ? [] : message.attachments.map(({ filename }) => `[${filename}]`);
    return {
      id,
      workspace: room.guild_id ?? '',
      channel: (isThread(room) && room.parent_id) || room.id,
      // A thread has the id of the message that it was started from.
      thread: hasThreads(room) ? id : room.id,
      isDirect: isDirect(room),
      sender: { id: author.id, name: nameOf(author), kind: kindOf(message, me) },
      text: [toPlain(content, names), ...files].join('\n').trim(),
      mentionsBot:
        mentions.some((user) => user.id === me.id) || message.mention_roles.includes(ownRole?.id ?? ''),
      at: instant(Date.parse(message.timestamp)),
      url: linkTo(session, room, id),
      tag,
      marked: ChatMarkState.options.filter((state) =>
        message.reactions.some((reaction) => reaction.me && reaction.emoji.name === SIGNS[state]),
      ),
    };
  }

  async function toPosts(messages: readonly Message[]): Promise<Post[]> {
    const posts: Post[] = [];
    for (const message of messages.filter(({ type }) => SPOKEN.has(type))) {
      const room = await channelOf(message.channel_id);
      if (hasThreads(room) || isThread(room) || isDirect(room)) posts.push(await toPost(message, room));
    }
    return posts;
  }

  async function roomOf({ channel, thread }: ChatPlace): Promise<Channel | undefined> {
    if (thread === channel) return channelOf(channel);
    const room = await channelOf(thread).catch(unlessMissing);
    if (!room || (isThread(room) && room.parent_id === channel)) return room;
    // Discord finds a thread by its id alone, which would lead past the channel that was admitted.
    throw transport.error({ kind: 'refused', message: t('That thread belongs to another channel.') });
  }

  async function allAfter(room: string, first: bigint): Promise<Message[]> {
    const all: Message[] = [];
    for (let after = first, pages = 0; pages < MAX_PAGES; pages++) {
      const query = { after: `${after}`, limit: `${PAGE_SIZE}` };
      const page = await get(Message.array(), Routes.channelMessages(room), query);
      all.push(...page);
      if (page.length < PAGE_SIZE) return all;
      for (const { id } of page) if (BigInt(id) > after) after = BigInt(id);
    }
    throw transport.error(listTooLong(session.home.base.host));
  }

  async function threadsIn({ id, guild_id: guild }: Channel): Promise<Channel[]> {
    if (!guild) return [];
    const active = await get(Threads, Routes.guildActiveThreads(guild));
    const archived = await get(Threads, Routes.channelThreads(id, 'public'));
    return [...active.threads, ...archived.threads].filter((thread) => thread.parent_id === id);
  }

  return {
    channelOf,
    roomOf,
    toPosts,
    async thread(place) {
      const [parent, room] = [await channelOf(place.channel), await roomOf(place)];
      const query = { limit: `${THREAD_LENGTH}` };
      const newest = room ? await get(Message.array(), Routes.channelMessages(room.id), query) : [];
      if (room === parent || isForum(parent) || newest.length === THREAD_LENGTH) return toPosts(newest);
      const first = await get(Message, Routes.channelMessage(parent.id, place.thread)).catch(unlessMissing);
      return toPosts(first ? [...newest, first] : newest);
    },
    async since(channel, time) {
      const parent = await channelOf(channel);
      const after = (BigInt(Math.max(time - EPOCH, 0) + 1) << 22n) - 1n;
      const all = isForum(parent) ? [] : await allAfter(channel, after);
      for (const { id, last_message_id: last } of await threadsIn(parent))
        if (BigInt(last ?? 0) > after) all.push(...(await allAfter(id, after)));
      return toPosts(all);
    },
  };
}

function nameOf({ global_name: name, username }: User): string {
  return name ?? username;
}

function kindOf({ author, webhook_id: webhook }: Message, me: User): ChatMessage['sender']['kind'] {
  if (author.id === me.id && !webhook) return 'self';
  return author.bot || author.system || webhook ? 'bot' : 'person';
}
