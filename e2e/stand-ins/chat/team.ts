import { randomBytes } from 'node:crypto';
import type { Loopback } from '../loopback.ts';

export interface Member {
  readonly id: string;
  readonly name: string;
  readonly kind: 'person' | 'guest' | 'bot';
}

/** An installed app. With `secret` and the stand-in's settings, it can be an account of its own. */
export interface Bot extends Member {
  readonly secret: string;
}

export interface Channel {
  readonly id: string;
  readonly name: string;
  /** Whether the bots are in it. */
  joined: boolean;
  /** Who is in it, for direct messages. */
  readonly between?: readonly [person: Member, bot: Member];
}

export interface Said {
  readonly id: string;
  readonly channel: string;
  /** The thread that it is in, or that a reply to it starts. Outside any thread of a direct message, the channel. */
  readonly thread: string;
  readonly from: Member;
  readonly at: number;
  /** In the service's own markup. */
  raw: string;
  /** What a person sees. */
  text: string;
  /** Who was notified, and the addresses that were fetched for a preview. */
  readonly pings: string[];
  readonly previews: string[];
  readonly files: { name: string; text: string }[];
  readonly reactions: { emoji: string; by: string }[];
}

export interface SayOptions {
  readonly thread?: string;
  /** When, if not now. */
  readonly at?: number;
}

/** What a test does with either service. An event with no socket open is lost, unless a session is resumed. */
export interface ChatStandIn extends Loopback {
  readonly type: 'slack-bot' | 'discord-bot';
  readonly settings: { url: string };
  /** The secret of `bot`. */
  readonly secret: string;
  readonly workspace: string;
  readonly bot: Bot;
  addPerson(name: string, kind?: 'person' | 'guest'): Member;
  addBot(name: string): Bot;
  addChannel(name: string, options?: { joined?: boolean }): Channel;
  say(from: Member, channel: Channel, text: string, options?: SayOptions): Said;
  /** Says "@name text" to `bot`, or to `whom`. */
  mention(from: Member, channel: Channel, text: string, options?: SayOptions & { whom?: Member }): Said;
  dm(from: Member, text: string, options?: SayOptions & { whom?: Member }): Said;
  invite(by: Member, channel: Channel): void;
  redeliver(said: Said): void;
  /** Cuts every socket without a closing handshake. */
  dropSocket(): void;
  /** Asks each client to connect anew, as both services do every few hours. */
  requestRefresh(): void;
  revokeToken(): void;
  /** Takes away a scope, an intent or a permission, by the service's name for it. */
  withhold(permission: string): void;
  readonly socketUrl: string;
  /** Names another address for the socket from now on. */
  moveSocket(url: string): void;
  /** How many sockets are open and would get an event. */
  listeners(): number;
  /** What the bots posted through the API, oldest first. */
  readonly posts: Said[];
}

/** A service's own way to write ids, tokens and mentions, and to tell its clients. */
export interface Dialect {
  id(of: 'member' | 'channel' | 'direct' | 'message', at: number): string;
  secret(random: string): string;
  /** Turns what a person typed into the service's markup. */
  markUp(text: string): string;
  deliver(said: Said): void;
}

export type Team = ReturnType<typeof createTeam>;

/** The people, channels and messages behind both stand-ins. */
export function createTeam(dialect: Dialect) {
  const members: Member[] = [];
  const bots: Bot[] = [];
  const channels: Channel[] = [];
  const messages: Said[] = [];
  const posts: Said[] = [];

  function addPerson(name: string, kind: 'person' | 'guest' = 'person'): Member {
    const person = { id: dialect.id('member', Date.now()), name, kind };
    members.push(person);
    return person;
  }

  function addBot(name: string): Bot {
    const secret = dialect.secret(randomBytes(16).toString('hex'));
    const added: Bot = { id: dialect.id('member', Date.now()), name, kind: 'bot', secret };
    members.push(added);
    bots.push(added);
    return added;
  }
  const bot = addBot('loopx');

  function addChannel(name: string, { joined = true } = {}): Channel {
    const channel = { id: dialect.id('channel', Date.now()), name, joined };
    channels.push(channel);
    return channel;
  }

  function directChannel(person: Member, app: Member): Channel {
    const known = channels.find(({ between }) => between?.[0] === person && between[1] === app);
    if (known) return known;
    const id = dialect.id('direct', Date.now());
    const opened: Channel = { id, name: person.name, joined: true, between: [person, app] };
    channels.push(opened);
    return opened;
  }

  /** Stores a message without telling anyone. */
  function write(from: Member, channel: Channel, raw: string, options: SayOptions = {}): Said {
    const { at = Date.now() } = options;
    const id = dialect.id('message', at);
    const thread = options.thread ?? (channel.between ? channel.id : id);
    const extras = { pings: [], previews: [], files: [], reactions: [] };
    const said: Said = { id, channel: channel.id, thread, from, at, raw, text: raw, ...extras };
    messages.push(said);
    messages.sort((a, b) => a.at - b.at);
    return said;
  }

  function speak(from: Member, channel: Channel, raw: string, options?: SayOptions): Said {
    const said = write(from, channel, raw, options);
    dialect.deliver(said);
    return said;
  }

  const actions = {
    bot,
    secret: bot.secret,
    posts,
    addPerson,
    addBot,
    addChannel,
    say: (from, channel, text, options) => speak(from, channel, dialect.markUp(text), options),
    mention: (from, channel, text, options) =>
      speak(from, channel, `<@${(options?.whom ?? bot).id}> ${dialect.markUp(text)}`, options),
    dm: (from, text, options) =>
      speak(from, directChannel(from, options?.whom ?? bot), dialect.markUp(text), options),
    redeliver: (said) => dialect.deliver(said),
  } satisfies Partial<ChatStandIn>;

  return {
    actions,
    members,
    bots,
    channels,
    messages,
    write,
    directChannel,
    canSee: (app: Member, id: string): boolean =>
      channels.some((each) => each.id === id && each.joined && (each.between?.[1] ?? app) === app),
  };
}
