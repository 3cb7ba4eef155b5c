import { randomUUID } from 'node:crypto';
import type { WebSocket } from 'ws';
import { z } from 'zod';
import { json, serveOnLoopback, type Exchange, type Reply } from '../loopback.ts';
import { formOf } from './form.ts';
import { Refusal, slackApi, TEAM } from './slack-api.ts';
import { onJson, serveSockets } from './sockets.ts';
import { createTeam, type Bot, type ChatStandIn, type Said } from './team.ts';

const SCOPES =
  'channels:history channels:read chat:write files:write groups:history groups:read im:history reactions:write users:read';
const PREFIXES = { member: 'U', channel: 'C', direct: 'D' };
const RETRIES = 3;
/** Slack waits three seconds for an acknowledgement. */
const ACK_WITHIN = 1000;

/** A stand-in for a Slack workspace: the Web API and Socket Mode, with acknowledgements and retries. */
export async function startSlackBot(): Promise<ChatStandIn> {
  const scopes = new Set([...SCOPES.split(' '), 'connections:write']);
  const revoked = new Set<Bot>();
  const tickets = new Map<string, Bot>();
  const open = new Map<WebSocket, Bot>();
  const unacknowledged = new Map<string, NodeJS.Timeout>();
  let serial = 0;
  let movedTo: string | undefined;

  const team = createTeam({
    id: (of, at) =>
      of === 'message'
        ? `${(at / 1000).toFixed(3)}${`${++serial % 1000}`.padStart(3, '0')}`
        : `${PREFIXES[of]}0${`${++serial}`.padStart(7, '0')}`,
    secret: (random) => `xoxb-1-${random}\nxapp-1-${random}`,
    markUp: (text) =>
      text
        .replaceAll('&', '&amp;')
        .replaceAll('<', '&lt;')
        .replaceAll('>', '&gt;')
        .replace(/\B@(here|channel|everyone)\b/g, '<!$1>')
        .replace(/https?:\/\/\S+/g, '<$&>'),
    deliver,
  });
  const api = slackApi(team, deliver, () => server.origin);

  function deliver(said: Said): void {
    const channel_type = said.channel.startsWith('D') ? 'im' : 'channel';
    for (const app of team.bots.filter((each) => team.canSee(each, said.channel)))
      send(app, { ...api.view(said), channel: said.channel, channel_type }, `Ev${said.id}`);
  }

  /** Each event goes to one of an app's sockets. */
  function send(app: Bot, event: object, event_id = `Ev${randomUUID()}`, retry_attempt = 0): void {
    const [socket] = [...open].findLast(([, owner]) => owner === app) ?? [];
    if (!socket && retry_attempt === 0) return;
    const envelope_id = randomUUID();
    const payload = { type: 'event_callback', team_id: TEAM, event_id, event };
    socket?.send(JSON.stringify({ type: 'events_api', envelope_id, payload, retry_attempt }));
    if (retry_attempt === RETRIES) return;
    const again = setTimeout(() => send(app, event, event_id, retry_attempt + 1), ACK_WITHIN);
    unacknowledged.set(envelope_id, again.unref());
  }

  const sockets = await serveSockets((socket, url) => {
    const ticket = url.searchParams.get('ticket') ?? '';
    const app = tickets.get(ticket);
    if (!app) return socket.terminate();
    tickets.delete(ticket);
    open.set(socket, app);
    socket.on('close', () => open.delete(socket));
    onJson(socket, (value) =>
      clearTimeout(unacknowledged.get(z.object({ envelope_id: z.string() }).parse(value).envelope_id)),
    );
    socket.send(JSON.stringify({ type: 'hello', num_connections: open.size }));
  });

  function call(name: string, token: string, fields: Record<string, string>): object {
    const app = team.bots.find(({ secret }) => secret.split('\n').includes(token));
    if (!app) throw new Refusal(token ? 'invalid_auth' : 'not_authed');
    const opensSocket = name === 'apps.connections.open';
    if (opensSocket !== token.startsWith('xapp-')) throw new Refusal('not_allowed_token_type');
    if (!opensSocket && revoked.has(app)) throw new Refusal('token_revoked');
    const [needed, answer] = opensSocket ? ['connections:write', issueTicket] : (api.methods[name] ?? []);
    if (!answer) throw new Refusal('unknown_method');
    if (needed && !scopes.has(needed)) return { ok: false, error: 'missing_scope', needed };
    return { ok: true, ...answer(fields, app) };
  }

  function issueTicket(_: unknown, app: Bot): object {
    const ticket = randomUUID();
    tickets.set(ticket, app);
    return { url: `${movedTo ?? sockets.url}/link/?ticket=${ticket}` };
  }

  async function serve(exchange: Exchange): Promise<Reply> {
    const form = await formOf(exchange);
    const name = exchange.url.pathname.split('/').at(-1) ?? '';
    const upload = api.uploads.get(name);
    if (upload) {
      upload.text = await [...form.values()].find((each) => typeof each !== 'string')?.text();
      return { status: 200, body: `OK - ${upload.length}` };
    }
    const token = exchange.request.headers.authorization?.replace('Bearer ', '') ?? '';
    const granted = [...scopes].filter((scope) => scope !== 'connections:write').join(',');
    try {
      const fields = z.record(z.string(), z.string()).parse(Object.fromEntries(form));
      return json(200, call(name, token, fields), { 'x-oauth-scopes': granted });
    } catch (error) {
      if (error instanceof Refusal) return json(200, { ok: false, error: error.message });
      throw error;
    }
  }
  const server = await serveOnLoopback(serve);
  const { bot } = team.actions;

  return {
    ...sockets.beside(server),
    ...team.actions,
    type: 'slack-bot',
    settings: { url: server.origin },
    workspace: TEAM,
    socketUrl: sockets.url,
    invite(by, channel) {
      channel.joined = true;
      send(bot, { type: 'member_joined_channel', user: bot.id, channel: channel.id, inviter: by.id });
    },
    dropSocket() {
      open.clear();
      sockets.drop();
    },
    requestRefresh() {
      for (const socket of open.keys())
        socket.send(JSON.stringify({ type: 'disconnect', reason: 'refresh_requested' }));
      open.clear();
    },
    revokeToken() {
      revoked.add(bot);
      send(bot, { type: 'tokens_revoked', tokens: { bot: [bot.id] } });
    },
    withhold: (scope) => void scopes.delete(scope),
    moveSocket: (url) => void (movedTo = url),
    listeners: () => open.size,
  };
}
