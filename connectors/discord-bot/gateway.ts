import { addAbortListener } from 'node:events';
import { WebSocketShardEvents } from '@discordjs/ws';
import { GatewayCloseCodes, Routes } from 'discord-api-types/v10';
import { z } from 'zod';
import { instant } from '../../core/basics.ts';
import type { ChatListener } from '../../core/capabilities/chat.ts';
import { t } from '../../core/i18n/index.ts';
import type { Problem } from '../../core/problem.ts';
import { ownAddress } from '../chat/addresses.ts';
import { messagesOf } from '../chat/posts.ts';
import { stayConnected } from '../chat/reconnect.ts';
import { hasStatus } from '../http/problems.ts';
import { openRelay } from '../http/relay.ts';
import { Message, type History } from './history.ts';
import { watchInvitations } from './invitations.ts';
import { withFix, type Session } from './session.ts';
import { SingleUseShard } from './shard.ts';

/** Sessions that are left unused each day, since Discord resets the token when none is left. */
const RESERVE = 50;

const Gateway = z.object({
  url: z.string(),
  shards: z.number(),
  session_start_limit: z.object({
    total: z.number(),
    remaining: z.number(),
    reset_after: z.number(),
    max_concurrency: z.number(),
  }),
});
const Ready = z.object({ session_id: z.string(), resume_gateway_url: z.string() });

interface Dispatch {
  readonly t: string;
  readonly s: number;
  readonly d: unknown;
}

/**
 * Discord takes no acknowledgements, but it replays what follows the sequence number that a client resumes from.
 * That number moves only once an event is stored, and an event that cannot be stored ends the connection.
 */
export function listen(session: Session, history: History, listener: ChatListener): Promise<void> {
  const { context, transport, home } = session;
  const noticeInvitation = watchInvitations(session, listener);
  let resume: { sessionId: string; url: string; sequence: number } | undefined;

  async function store({ t: type, d: data }: Dispatch): Promise<void> {
    await noticeInvitation(type, data);
    const sent = type === 'MESSAGE_CREATE' && Message.safeParse(data).data;
    if (!sent) return;
    for (const message of messagesOf(await history.toPosts([sent])))
      await listener.event({ type: 'message', message });
  }

  async function take(dispatch: Dispatch): Promise<void> {
    await store(dispatch).catch((error: unknown) => {
      // The channel has been deleted or closed to the bot since, and no replay would change that.
      if (!hasStatus(error, 403, 404) || error.problem.kind === 'unreachable') throw error;
    });
    const ready = dispatch.t === 'READY' && Ready.parse(dispatch.d);
    if (ready) resume = { sessionId: ready.session_id, url: ready.resume_gateway_url, sequence: 0 };
    if (resume) resume.sequence = Math.max(resume.sequence, dispatch.s);
    if (ready || dispatch.t === 'RESUMED') listener.state('connected');
  }

  async function listenOnce(): Promise<void> {
    const gateway = await session.get(Gateway, Routes.gatewayBot());
    const { remaining, reset_after: wait } = gateway.session_start_limit;
    if (!resume && remaining <= RESERVE) {
      const message = t('{{host}} asks Loop X to slow down.', { host: home.base.host });
      throw transport.error({ kind: 'rate-limited', message, retryAt: instant(Date.now() + wait) });
    }
    const relay = await openRelay(ownAddress(resume?.url ?? gateway.url, home, transport), context);
    const shard = new SingleUseShard(relay, session.token, gateway, resume);
    let queue = Promise.resolve();
    shard.on(WebSocketShardEvents.Dispatch, (dispatch) => {
      // After one failure the rest are passed over, and come again with it.
      queue = queue.then(() => take(dispatch));
      queue.catch(() => shard.leave(true));
    });
    const running = shard.run();
    const stopping = addAbortListener(context.signal, () => shard.leave(false));
    const { code, canResume } = await running;
    stopping[Symbol.dispose]();
    await queue.catch(() => undefined);
    if (!canResume) resume = undefined;
    const problem = problemOfClose(code, home.base.host);
    if (problem) throw transport.error(problem);
  }

  return stayConnected(listener, context.signal, listenOnce);
}

/** Only for the codes that another try would meet again. */
function problemOfClose(code: number | undefined, host: string): Problem | undefined {
  const values = { host, said: code ?? '' };
  switch (code) {
    case GatewayCloseCodes.AuthenticationFailed:
      return withFix({
        kind: 'signed-out',
        message: t('{{host}} did not accept the token ({{said}}).', values),
      });
    case GatewayCloseCodes.DisallowedIntents:
      return {
        kind: 'forbidden',
        message: t('The Discord bot may not read what messages say.'),
        fix: t('In the Developer Portal, under Bot, turn on Message Content Intent.'),
      };
    case GatewayCloseCodes.InvalidShard:
    case GatewayCloseCodes.ShardingRequired:
    case GatewayCloseCodes.InvalidAPIVersion:
    case GatewayCloseCodes.InvalidIntents:
      return { kind: 'unsupported', message: t('{{host}} rejected the request ({{said}}).', values) };
    default:
      return undefined;
  }
}
