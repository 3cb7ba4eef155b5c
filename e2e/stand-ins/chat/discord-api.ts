import { z } from 'zod';
import { json, type Reply } from '../loopback.ts';
import type { Bot, Channel, Member, Said, Team } from './team.ts';

export const GUILD = '900000000000000001';
export const ROLE = '900000000000000002';
export const VIEW_CHANNEL = 1n << 10n;
const SUPPRESS_EMBEDS = 4;

const Draft = z.object({
  content: z.string().min(1).max(2000),
  allowed_mentions: z.object({ parse: z.array(z.string()) }).optional(),
  flags: z.number().default(0),
  nonce: z.string().max(25).optional(),
  enforce_nonce: z.boolean().optional(),
});

export interface Call {
  readonly app: Bot;
  readonly query: URLSearchParams;
  readonly body: unknown;
  readonly files: Said['files'];
}
export type Routes = Readonly<Record<string, (call: Call, ...ids: string[]) => unknown>>;

export class Refusal extends Error {
  readonly reply: Reply;

  constructor(status: number, code: number, message: string) {
    super(message);
    this.reply = json(status, { code, message });
  }
}

function refuse(status: number, code: number, message: string): never {
  throw new Refusal(status, code, message);
}

export function userView({ id, name, kind }: Member): object {
  return { id, username: name, global_name: null, bot: kind === 'bot' || undefined };
}

/** The routes of channels, threads and messages. A thread is a channel with the id of its first message. */
export function discordApi(team: Team, deliver: (said: Said) => void) {
  const started = new Set<string>();
  const nonces = new Map<string, Said>();
  const roomOf = ({ id, channel, thread }: Said): string => (thread === id ? channel : thread);
  const inRoom = (room: string): Said[] => team.messages.filter((said) => roomOf(said) === room);
  const threads = (): Said[] => team.messages.filter(({ id }) => started.has(id) || inRoom(id).length > 0);

  function view(said: Said, app: Member): object {
    return {
      id: said.id,
      type: 0,
      channel_id: roomOf(said),
      author: userView(said.from),
      content: said.raw,
      timestamp: new Date(said.at).toISOString().replace('Z', '000+00:00'),
      mentions: team.members.filter(({ id }) => said.raw.includes(`<@${id}>`)).map(userView),
      mention_roles: said.raw.includes(`<@&${ROLE}>`) ? [ROLE] : [],
      attachments: said.files.map(({ name }) => ({ filename: name })),
      reactions: said.reactions.map(({ emoji, by }) => ({ emoji: { name: emoji }, me: by === app.id })),
    };
  }

  function channelView({ id, name, joined, between }: Channel): object {
    if (between) return { id, type: 1 };
    const closed = { id: GUILD, type: 0, allow: '0', deny: `${VIEW_CHANNEL}` };
    const opened = { id: ROLE, type: 0, allow: `${VIEW_CHANNEL}`, deny: '0' };
    return {
      id,
      type: 0,
      name,
      guild_id: GUILD,
      permission_overwrites: joined ? [opened, closed] : [closed],
    };
  }

  function threadView({ id, channel }: Said): object {
    return {
      id,
      type: 11,
      guild_id: GUILD,
      parent_id: channel,
      last_message_id: inRoom(id).at(-1)?.id ?? null,
    };
  }

  function enter(room: string, app: Bot): { channel: Channel; first?: Said } {
    const first = threads().find(({ id }) => id === room);
    const channel = team.channels.find(({ id }) => id === (first?.channel ?? room));
    if (!channel) refuse(404, 10_003, 'Unknown Channel');
    return team.canSee(app, channel.id) ? { channel, first } : refuse(403, 50_001, 'Missing Access');
  }

  function find(room: string, id: string, app: Bot): Said {
    enter(room, app);
    return inRoom(room).find((said) => said.id === id) ?? refuse(404, 10_008, 'Unknown Message');
  }

  function show(said: Said, { content, allowed_mentions: allowed, flags }: z.infer<typeof Draft>): Said {
    said.raw = content.trim();
    said.text = said.raw
      .replace(/\[([^\]]*)\]\(https?:[^)]*\)/g, '$1')
      .replace(/[\u2060-\u2064]/g, '')
      .trim();
    if (allowed?.parse.length !== 0) said.pings.push(...(content.match(/@everyone|@here|<@&?\d+>/g) ?? []));
    if (!(flags & SUPPRESS_EMBEDS)) said.previews.push(...(content.match(/https?:\/\/\S+/g) ?? []));
    return said;
  }
  const draftIn = (body: unknown) => Draft.safeParse(body).data ?? refuse(400, 50_035, 'Invalid Form Body');

  const routes: Routes = {
    'GET /guilds/*/channels': () => team.channels.filter(({ between }) => !between).map(channelView),
    'GET /guilds/*/threads/active': () => ({ threads: threads().map(threadView) }),
    'GET /channels/*/threads/archived/public': () => ({ threads: [], has_more: false }),
    'GET /channels/*': ({ app }, room) => {
      const { channel, first } = enter(room, app);
      return first ? threadView(first) : channelView(channel);
    },
    'GET /channels/*/messages': ({ app, query }, room) => {
      enter(room, app);
      const [after, limit] = [query.get('after'), Math.min(Number(query.get('limit') ?? 50), 100)];
      const all = inRoom(room).filter(({ id }) => BigInt(id) > BigInt(after ?? 0));
      return (after ? all.slice(0, limit) : all.slice(-limit)).toReversed().map((said) => view(said, app));
    },
    'GET /channels/*/messages/*': ({ app }, room, id) => view(find(room, id, app), app),
    'POST /channels/*/messages/*/threads': ({ app }, room, id) => {
      const first = find(room, id, app);
      if (threads().includes(first))
        refuse(400, 160_004, 'A thread has already been created for this message');
      started.add(id);
      return threadView(first);
    },
    'POST /channels/*/messages': ({ app, body, files }, room) => {
      const { channel, first } = enter(room, app);
      const draft = draftIn(body);
      const earlier = draft.enforce_nonce && nonces.get(`${app.id} ${draft.nonce}`);
      if (earlier) return view(earlier, app);
      const said = show(team.write(app, channel, '', { thread: first?.id }), draft);
      said.files.push(...files);
      nonces.set(`${app.id} ${draft.nonce}`, said);
      team.actions.posts.push(said);
      deliver(said);
      return view(said, app);
    },
    'PATCH /channels/*/messages/*': ({ app, body }, room, id) => {
      const said = find(room, id, app);
      if (said.from !== app) refuse(403, 50_005, 'Cannot edit a message authored by another user');
      return view(show(said, draftIn(body)), app);
    },
    'PUT /channels/*/messages/*/reactions/*/@me': ({ app }, room, id, emoji) => {
      const { reactions } = find(room, id, app);
      if (!reactions.some((each) => each.emoji === emoji && each.by === app.id))
        reactions.push({ emoji, by: app.id });
    },
  };

  return { routes, view, channelView };
}
