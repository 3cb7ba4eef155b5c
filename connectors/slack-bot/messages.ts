import { z } from 'zod';
import { instant, SECOND } from '../../core/basics.ts';
import { ChatMarkState, type ChatMessage } from '../../core/capabilities/chat.ts';
import { SIGNS, type Post } from '../chat/posts.ts';
import { remember } from '../chat/remember.ts';
import { unless } from './refusals.ts';
import type { Self, Session } from './session.ts';
import { mentionedIn, toPlain } from './text.ts';

export const REACTIONS: Readonly<Record<ChatMarkState, string>> = {
  working: 'eyes',
  done: 'white_check_mark',
  blocked: 'no_entry',
};

/** A block's id is kept with its message and shown to nobody, and unlike metadata it can go with a file too. */
export const TAG_PREFIX = 'loopx:';

/** The others are edits, deletions and notices such as "joined the channel". */
const SPOKEN = new Set([undefined, 'bot_message', 'file_share', 'thread_broadcast', 'me_message']);
/** Each costs a request, so a message that names a crowd shows the rest by id. */
const MOST_NAMES = 10;

const Timestamp = z.string().regex(/^\d{1,11}\.\d+$/);
const Tagged = z.object({
  block_id: z.string().startsWith(TAG_PREFIX),
  text: z.object({ text: z.string() }),
});

export const SlackMessage = z.object({
  ts: Timestamp,
  thread_ts: Timestamp.optional(),
  latest_reply: Timestamp.optional(),
  subtype: z.string().optional(),
  user: z.string().optional(),
  bot_id: z.string().nullish(),
  username: z.string().optional(),
  text: z.string().default(''),
  blocks: z.array(z.unknown()).nullish(),
  files: z.array(z.object({ name: z.string().nullish() })).default([]),
  reactions: z.array(z.object({ name: z.string(), users: z.array(z.string()) })).default([]),
});
export type SlackMessage = z.infer<typeof SlackMessage>;

const UserReply = z.object({
  user: z.object({
    name: z.string().optional(),
    team_id: z.string().optional(),
    is_bot: z.boolean().optional(),
    is_restricted: z.boolean().optional(),
    enterprise_user: z.object({ enterprise_id: z.string() }).optional(),
    profile: z.object({ display_name: z.string().optional(), real_name: z.string().optional() }).optional(),
  }),
});
type User = z.infer<typeof UserReply>['user'];

export function timeOf(ts: string): number {
  const [seconds, fraction = ''] = ts.split('.');
  return Number(seconds) * SECOND + Number(fraction.padEnd(3, '0').slice(0, 3));
}

export function linkTo({ url }: Self, channel: string, ts: string, thread?: string): string {
  return `${url}archives/${channel}/p${ts.replace('.', '')}${thread ? `?thread_ts=${thread}` : ''}`;
}

export type PostReader = (channel: string, messages: readonly SlackMessage[]) => Promise<Post[]>;

export function postReader(session: Session): PostReader {
  const userOf = remember(async (user) => {
    const asking = session.read(UserReply, session.api.users.info({ user }));
    return (await asking.catch(unless('user_not_found', 'user_not_visible')))?.user;
  });
  async function nameOf(id: string): Promise<string> {
    const user = await userOf(id);
    return user?.profile?.display_name || user?.profile?.real_name || user?.name || id;
  }

  async function senderOf(
    { user, bot_id, username }: SlackMessage,
    me: Self,
  ): Promise<ChatMessage['sender']> {
    if (!user) return { id: bot_id ?? '', name: username ?? '', kind: 'bot' };
    const name = await nameOf(user);
    if (user === me.user_id) return { id: user, name, kind: 'self' };
    // An app that posts with a person's token carries their id, and is still a program.
    return { id: user, name, kind: bot_id || user === 'USLACKBOT' ? 'bot' : kindOf(await userOf(user), me) };
  }

  async function toPost(channel: string, message: SlackMessage): Promise<Post> {
    const me = await session.me();
    const { ts, thread_ts: thread, reactions } = message;
    const tagged = Tagged.safeParse(message.blocks?.[0]).data;
    const mrkdwn = tagged?.text.text ?? message.text;
    const mentioned = mentionedIn(mrkdwn);
    const names = new Map<string, string>();
    for (const id of mentioned.slice(0, MOST_NAMES)) names.set(id, await nameOf(id));
    const files = tagged ? [] : message.files.map(({ name }) => `[${name ?? '…'}]`);
    const isDirect = channel.startsWith('D');
    return {
      id: ts,
      workspace: me.team_id,
      channel,
      thread: thread ?? (isDirect ? channel : ts),
      isDirect,
      sender: await senderOf(message, me),
      text: [withSign(toPlain(mrkdwn, names)), ...files].join('\n').trim(),
      mentionsBot: mentioned.includes(me.user_id),
      at: instant(timeOf(ts)),
      url: linkTo(me, channel, ts, thread === ts ? undefined : thread),
      tag: tagged?.block_id.slice(TAG_PREFIX.length),
      marked: ChatMarkState.options.filter((state) =>
        reactions.some(({ name, users }) => name === REACTIONS[state] && users.includes(me.user_id)),
      ),
    };
  }

  return async (channel, messages) => {
    const posts: Post[] = [];
    for (const message of messages)
      if (SPOKEN.has(message.subtype)) posts.push(await toPost(channel, message));
    return posts;
  };
}

/** Whoever Slack does not vouch for as a full member is a guest. */
function kindOf(user: User | undefined, me: Self): ChatMessage['sender']['kind'] {
  if (user?.is_bot) return 'bot';
  if (!user || user.is_restricted) return 'guest';
  const isColleague = me.enterprise_id && user.enterprise_user?.enterprise_id === me.enterprise_id;
  return user.team_id === me.team_id || isColleague ? 'person' : 'guest';
}

/** Slack stores an emoji by its name. */
function withSign(text: string): string {
  return ChatMarkState.options.reduce(
    (rest, state) => rest.replaceAll(`:${REACTIONS[state]}:`, SIGNS[state]),
    text,
  );
}
