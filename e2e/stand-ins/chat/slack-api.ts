import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import type { Bot, Channel, Said, Team } from './team.ts';

export const TEAM = 'T0STANDIN';
/** Small, so that every list of any length has pages. */
const PAGE = 15;
const EMOJI: Readonly<Record<string, string>> = { eyes: '👀', white_check_mark: '✅', no_entry: '⛔' };

const Blocks = z.array(
  z.object({
    type: z.literal('section'),
    block_id: z.string().max(255).optional(),
    text: z.object({ type: z.string(), text: z.string().min(1).max(3000), verbatim: z.boolean().optional() }),
  }),
);

type Fields = Readonly<Record<string, string>>;
type Method = readonly [scope: string | undefined, answer: (fields: Fields, app: Bot) => object];

/** Slack answers these with HTTP 200 and `ok: false`. */
export class Refusal extends Error {}

function refuse(code: string): never {
  throw new Refusal(code);
}

/** The Web API's methods, each with the scope that it needs. */
export function slackApi(team: Team, deliver: (said: Said) => void, origin: () => string) {
  const blocksOf = new Map<Said, z.infer<typeof Blocks>>();
  const uploads = new Map<string, { name: string; length: number; text?: string }>();
  const isReply = ({ id, thread, channel }: Said): boolean => thread !== id && thread !== channel;

  function view(said: Said): object {
    const replies = team.messages.filter((each) => each.thread === said.id && each !== said);
    const thread = isReply(said) ? said.thread : said.id;
    return {
      type: 'message',
      subtype: said.files.length > 0 ? 'file_share' : undefined,
      ts: said.id,
      user: said.from.id,
      bot_id: said.from.kind === 'bot' ? `B${said.from.id}` : undefined,
      text: said.raw,
      blocks: blocksOf.get(said),
      files: said.files.map(({ name }) => ({ name })),
      thread_ts: isReply(said) || replies.length > 0 ? thread : undefined,
      latest_reply: replies.at(-1)?.id,
      reactions: Object.entries(EMOJI)
        .map(([name, emoji]) => ({
          name,
          users: said.reactions.filter((each) => each.emoji === emoji).map(({ by }) => by),
        }))
        .filter(({ users }) => users.length > 0),
    };
  }

  function channelOf(id: string | undefined, app: Bot): Channel {
    const channel = team.channels.find((each) => each.id === id) ?? refuse('channel_not_found');
    return team.canSee(app, channel.id) ? channel : refuse('not_in_channel');
  }

  function messageOf(channel: string | undefined, ts: string | undefined, app: Bot, missing: string): Said {
    const { id } = channelOf(channel, app);
    return team.messages.find((each) => each.channel === id && each.id === ts) ?? refuse(missing);
  }

  function show(said: Said, fields: Fields): Said {
    const blocks = Blocks.safeParse(JSON.parse(fields.blocks ?? '[]')).data ?? refuse('invalid_blocks');
    const shown = blocks.length > 0 ? blocks.map(({ text }) => text.text).join('\n') : (fields.text ?? '');
    const targets = [...`${fields.text} ${shown}`.matchAll(/<([^<>|]+)[^<>]*>/g)].map(([, to = '']) => to);
    const guessed = blocks.flatMap(({ text }) => (text.verbatim ? [] : (text.text.match(/\B@\w+/g) ?? [])));
    const unfurls = fields.unfurl_links !== 'false' || fields.unfurl_media !== 'false';
    blocksOf.set(said, blocks);
    // Beside blocks, `text` is only for notifications, and Slack keeps it on one line.
    said.raw = blocks.length > 0 ? (fields.text ?? '').replaceAll('\n', ' ') : shown;
    said.text = shown
      .replace(/<(?:[^<>|]+\|)?([^<>]*)>/g, '$1')
      .replaceAll('&lt;', '<')
      .replaceAll('&gt;', '>')
      .replaceAll('&amp;', '&');
    said.pings.push(...targets.filter((target) => /^[!@]/.test(target)), ...guessed);
    if (unfurls && !fields.ts) said.previews.push(...targets.filter((target) => target.startsWith('http')));
    return said;
  }

  function post(fields: Fields, app: Bot, files: Said['files'] = []): object {
    const channel = channelOf(fields.channel ?? fields.channel_id, app);
    if (!Blocks.safeParse(JSON.parse(fields.blocks ?? '[]')).success) refuse('invalid_blocks');
    const said = show(team.write(app, channel, '', { thread: fields.thread_ts }), fields);
    said.files.push(...files);
    team.actions.posts.push(said);
    deliver(said);
    return { channel: channel.id, ts: said.id };
  }

  const methods: Readonly<Record<string, Method>> = {
    'auth.test': [
      undefined,
      (_, { id, name }) => ({
        url: `${origin()}/`,
        team: 'Stand-in',
        team_id: TEAM,
        user: name,
        user_id: id,
      }),
    ],
    'users.info': [
      'users:read',
      ({ user }) => {
        const { id, name, kind } = team.members.find((each) => each.id === user) ?? refuse('user_not_found');
        const home = kind === 'guest' ? 'T0ELSEWHERE' : TEAM;
        return { user: { id, name, team_id: home, is_bot: kind === 'bot', profile: { display_name: name } } };
      },
    ],
    'users.conversations': [
      'channels:read',
      (fields) => {
        const joined = team.channels.filter((each) => each.joined && !each.between);
        return page('channels', joined, fields, ({ id, name }) => ({ id, name }));
      },
    ],
    'conversations.info': [
      'channels:read',
      ({ channel }, app) => ({ channel: { id: channel, name: channelOf(channel, app).name } }),
    ],
    'conversations.history': [
      'channels:history',
      (fields, app) => {
        const { id } = channelOf(fields.channel, app);
        const top = team.messages.filter((each) => each.channel === id && !isReply(each));
        return page('messages', top.toReversed(), fields, view);
      },
    ],
    'conversations.replies': [
      'channels:history',
      (fields, app) => {
        const first = messageOf(fields.channel, fields.ts, app, 'thread_not_found');
        const all = team.messages.filter((each) => each === first || each.thread === first.id);
        return page('messages', all, fields, view);
      },
    ],
    'chat.postMessage': ['chat:write', (fields, app) => post(fields, app)],
    'chat.update': [
      'chat:write',
      (fields, app) => {
        const said = messageOf(fields.channel, fields.ts, app, 'message_not_found');
        return said.from === app ? { ts: show(said, fields).id } : refuse('cant_update_message');
      },
    ],
    'reactions.add': [
      'reactions:write',
      ({ channel, timestamp, name = '' }, app) => {
        const { reactions } = messageOf(channel, timestamp, app, 'message_not_found');
        const emoji = EMOJI[name] ?? refuse('invalid_name');
        if (reactions.some((each) => each.emoji === emoji && each.by === app.id)) refuse('already_reacted');
        reactions.push({ emoji, by: app.id });
        return {};
      },
    ],
    'files.getUploadURLExternal': [
      'files:write',
      ({ filename = '', length }) => {
        const id = `F${randomUUID()}`;
        uploads.set(id, { name: filename, length: Number(length) || refuse('invalid_arguments') });
        return { file_id: id, upload_url: `${origin()}/upload/v1/${id}` };
      },
    ],
    'files.completeUploadExternal': [
      'files:write',
      (fields, app) => {
        const named = z.array(z.object({ id: z.string() })).parse(JSON.parse(fields.files ?? ''));
        const files = named.map(({ id }) => {
          const { name = '', text, length } = uploads.get(id) ?? {};
          uploads.delete(id);
          return text && Buffer.byteLength(text) === length ? { name, text } : refuse('file_not_found');
        });
        post(fields, app, files);
        return { files: named };
      },
    ],
  };

  return { methods, view, uploads };
}

function page<Item>(name: string, all: Item[], fields: Fields, view: (item: Item) => object): object {
  const start = Number(fields.cursor ?? 0);
  const end = start + Math.min(Number(fields.limit ?? PAGE), PAGE);
  const response_metadata = { next_cursor: end < all.length ? `${end}` : '' };
  return { [name]: all.slice(start, end).map(view), response_metadata };
}
