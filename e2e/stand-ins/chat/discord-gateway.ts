import { randomUUID } from 'node:crypto';
import type { WebSocket } from 'ws';
import { z } from 'zod';
import { onJson, serveSockets } from './sockets.ts';
import type { Bot } from './team.ts';

const OP = {
  dispatch: 0,
  heartbeat: 1,
  identify: 2,
  resume: 6,
  reconnect: 7,
  invalid: 9,
  hello: 10,
  ack: 11,
};
const MESSAGE_CONTENT = 1 << 15;

const Frame = z.object({ op: z.number(), d: z.unknown() });
const Identify = z.object({ token: z.string(), intents: z.number() });
const Resume = z.object({ token: z.string(), session_id: z.string(), seq: z.number() });

interface GatewaySession {
  readonly app: Bot;
  /** Every dispatch so far. Its sequence number is its place, from 1. */
  readonly log: string[];
  socket?: WebSocket;
}

interface Rules {
  readonly guild: string;
  appOf(token: string): Bot | undefined;
  mayReadContent(): boolean;
}

/** Discord's gateway: hello, heartbeats, identify, and resume with a replay. */
export async function startGateway(rules: Rules) {
  const sessions = new Map<string, GatewaySession>();
  const counts = { identifies: 0 };

  function dispatch(session: GatewaySession, t: string, d: object): void {
    const frame = JSON.stringify({ op: OP.dispatch, t, d, s: session.log.length + 1 });
    session.log.push(frame);
    session.socket?.send(frame);
  }

  function identify(socket: WebSocket, { token, intents }: z.infer<typeof Identify>): void {
    counts.identifies += 1;
    const app = rules.appOf(token);
    if (!app) return socket.close(4004, 'Authentication failed.');
    if (intents & MESSAGE_CONTENT && !rules.mayReadContent())
      return socket.close(4014, 'Disallowed intent(s).');
    const [session_id, session] = [randomUUID(), { app, log: [], socket }];
    sessions.set(session_id, session);
    const guilds = [{ id: rules.guild, unavailable: true }];
    dispatch(session, 'READY', { session_id, resume_gateway_url: `${sockets.url}/resume`, guilds });
    dispatch(session, 'GUILD_CREATE', { id: rules.guild });
  }

  function resume(socket: WebSocket, url: URL, { token, session_id, seq }: z.infer<typeof Resume>): void {
    if (!rules.appOf(token)) return socket.close(4004, 'Authentication failed.');
    const session = sessions.get(session_id);
    if (!session || url.pathname !== '/resume')
      return socket.send(JSON.stringify({ op: OP.invalid, d: false }));
    session.socket = socket;
    for (const frame of session.log.slice(seq)) socket.send(frame);
    dispatch(session, 'RESUMED', {});
  }

  const sockets = await serveSockets((socket, url) => {
    if (url.searchParams.get('v') !== '10') return socket.close(4012, 'Invalid API version.');
    socket.on('close', (code) => {
      for (const [id, session] of sessions) {
        if (session.socket !== socket) continue;
        session.socket = undefined;
        if (code === 1000 || code === 1001) sessions.delete(id);
      }
    });
    onJson(socket, (value) => {
      const { op, d } = Frame.parse(value);
      if (op === OP.heartbeat) socket.send(JSON.stringify({ op: OP.ack }));
      else if (op === OP.identify) identify(socket, Identify.parse(d));
      else if (op === OP.resume) resume(socket, url, Resume.parse(d));
      else socket.close(4001, 'Unknown opcode.');
    });
    socket.send(JSON.stringify({ op: OP.hello, d: { heartbeat_interval: 41_250 } }));
  });

  const sessionsOf = (app?: Bot): GatewaySession[] =>
    [...sessions.values()].filter((session) => (app ?? session.app) === session.app);
  const open = (app?: Bot): WebSocket[] => sessionsOf(app).flatMap(({ socket }) => socket ?? []);

  return {
    sockets,
    counts,
    open,
    send: (app: Bot, type: string, data: object) =>
      sessionsOf(app).forEach((each) => dispatch(each, type, data)),
    requestRefresh: () =>
      open().forEach((socket) => socket.send(JSON.stringify({ op: OP.reconnect, d: null }))),
    forgetSessions: () => sessions.clear(),
  };
}
