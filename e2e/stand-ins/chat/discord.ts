import { DAY } from '../../../core/basics.ts';
import { json, serveOnLoopback, type Exchange, type Reply } from '../loopback.ts';
import {
  discordApi,
  GUILD,
  Refusal,
  ROLE,
  userView,
  VIEW_CHANNEL,
  type Call,
  type Routes,
} from './discord-api.ts';
import { startGateway } from './discord-gateway.ts';
import { formOf } from './form.ts';
import { createTeam, type Bot, type ChatStandIn, type Said } from './team.ts';

const INTENT = 'Message Content Intent';
const MESSAGE_CONTENT_LIMITED = 1 << 19;
const SESSIONS_A_DAY = 1000;
const PERMISSIONS = {
  'View Channels': VIEW_CHANNEL,
  'Add Reactions': 1n << 6n,
  'Attach Files': 1n << 15n,
  'Read Message History': 1n << 16n,
  'Create Public Threads': 1n << 35n,
  'Send Messages in Threads': 1n << 38n,
};

export interface DiscordStandIn extends ChatStandIn {
  /** The role that Discord made for `bot`. */
  readonly role: string;
  identifies(): number;
  spendSessions(count: number): void;
  /** No session so far can be resumed. */
  forgetSessions(): void;
}

/** A stand-in for one Discord server: the REST API and the gateway. It has no guests, and names no inviter. */
export async function startDiscordBot(): Promise<DiscordStandIn> {
  const withheld = new Set<string>();
  const revoked = new Set<Bot>();
  let serial = 0n;
  let movedTo: string | undefined;

  const team = createTeam({
    id: (_, at) => `${(BigInt(at - Date.UTC(2015, 0)) << 22n) + ++serial}`,
    secret: (random) => `stand-in.token.${random}`,
    markUp: (text) => text,
    deliver,
  });
  const api = discordApi(team, deliver);
  const appOf = (token: string): Bot | undefined =>
    team.bots.find((app) => app.secret === token && !revoked.has(app));
  const gateway = await startGateway({ guild: GUILD, appOf, mayReadContent: () => !withheld.has(INTENT) });
  const { bot } = team.actions;

  function deliver(said: Said): void {
    for (const app of team.bots.filter((each) => team.canSee(each, said.channel)))
      gateway.send(app, 'MESSAGE_CREATE', api.view(said, app));
  }

  const routes: Routes = {
    ...api.routes,
    'GET /users/@me': ({ app }) => userView(app),
    'GET /applications/@me': ({ app }) => ({
      id: app.id,
      flags: withheld.has(INTENT) ? 0 : MESSAGE_CONTENT_LIMITED,
    }),
    'GET /users/@me/guilds': () => {
      const bits = Object.entries(PERMISSIONS).reduce(
        (all, [name, bit]) => (withheld.has(name) ? all : all | bit),
        0n,
      );
      return [{ id: GUILD, name: 'Stand-in', permissions: `${bits}` }];
    },
    'GET /guilds/*/members/*': () => ({ roles: [ROLE] }),
    'GET /guilds/*/roles': () => [{ id: ROLE, name: bot.name, tags: { bot_id: bot.id } }],
    'GET /gateway/bot': () => ({
      url: movedTo ?? gateway.sockets.url,
      shards: 1,
      session_start_limit: {
        total: SESSIONS_A_DAY,
        remaining: SESSIONS_A_DAY - gateway.counts.identifies,
        reset_after: DAY,
        max_concurrency: 1,
      },
    }),
  };

  async function serve(exchange: Exchange): Promise<Reply> {
    const { method, url, request } = exchange;
    if (!request.headers['user-agent']?.startsWith('DiscordBot ('))
      return { status: 403, body: '<html>Blocked</html>' };
    const app = appOf(request.headers.authorization?.replace(/^Bot /, '') ?? '');
    if (!app) return json(401, { code: 0, message: '401: Unauthorized' });
    for (const [pattern, answer] of Object.entries(routes)) {
      const shape = new RegExp(`^${pattern.replace(' ', ' /api/v10').replaceAll('*', '([^/]+)')}$`);
      const ids = shape.exec(`${method} ${url.pathname}`)?.slice(1).map(decodeURIComponent);
      if (!ids) continue;
      const value = answer({ app, query: url.searchParams, ...(await contentOf(exchange)) }, ...ids);
      return value === undefined ? { status: 204 } : json(200, value);
    }
    return json(404, { code: 0, message: '404: Not Found' });
  }
  const server = await serveOnLoopback((exchange) =>
    serve(exchange).catch((error: unknown) => {
      if (error instanceof Refusal) return error.reply;
      throw error;
    }),
  );

  return {
    ...gateway.sockets.beside(server),
    ...team.actions,
    type: 'discord-bot',
    settings: { url: server.origin },
    workspace: GUILD,
    socketUrl: gateway.sockets.url,
    role: ROLE,
    invite(_, channel) {
      channel.joined = true;
      gateway.send(bot, 'CHANNEL_UPDATE', api.channelView(channel));
    },
    dropSocket: gateway.sockets.drop,
    requestRefresh: gateway.requestRefresh,
    revokeToken() {
      revoked.add(bot);
      for (const socket of gateway.open(bot)) socket.close(4004, 'Authentication failed.');
    },
    withhold: (name) => void withheld.add(name),
    moveSocket: (url) => void (movedTo = url),
    listeners: () => gateway.open().length,
    identifies: () => gateway.counts.identifies,
    spendSessions: (count) => void (gateway.counts.identifies += count),
    forgetSessions: gateway.forgetSessions,
  };
}

async function contentOf(exchange: Exchange): Promise<Pick<Call, 'body' | 'files'>> {
  if (!exchange.request.headers['content-type']?.startsWith('multipart/'))
    return { body: JSON.parse(exchange.body.toString() || 'null'), files: [] };
  const content: { body: unknown; files: Call['files'] } = { body: null, files: [] };
  for (const [name, value] of await formOf(exchange)) {
    if (typeof value !== 'string') content.files.push({ name: value.name, text: await value.text() });
    else if (name === 'payload_json') content.body = JSON.parse(value);
  }
  return content;
}
