import { addAbortListener } from 'node:events';
import { SocketModeClient } from '@slack/socket-mode';
import { z } from 'zod';
import { SECOND } from '../../core/basics.ts';
import type { ChatEvent, ChatListener } from '../../core/capabilities/chat.ts';
import { isTransient, toProblem } from '../../core/problem.ts';
import { ownAddress } from '../chat/addresses.ts';
import { messagesOf } from '../chat/posts.ts';
import { wayTo } from '../http/socket.ts';
import type { History } from './history.ts';
import { SlackMessage } from './messages.ts';
import { unless } from './refusals.ts';
import { SILENT, type Session } from './session.ts';

const HELLO_WITHIN = 30 * SECOND;

const Envelope = z.object({
  event: z.discriminatedUnion('type', [
    SlackMessage.extend({ type: z.literal('message'), channel: z.string() }),
    z.object({
      type: z.literal('member_joined_channel'),
      user: z.string(),
      channel: z.string(),
      inviter: z.string().optional(),
    }),
    z.object({ type: z.enum(['tokens_revoked', 'app_uninstalled']) }),
  ]),
});
const ChannelReply = z.object({ channel: z.object({ name: z.string() }) });

/** The address of one Socket Mode connection, which holds a ticket. */
export async function socketAddress(session: Session): Promise<URL> {
  const { url } = await session.read(z.object({ url: z.string() }), session.api.apps.connections.open({}));
  return ownAddress(url, session.home, session.transport);
}

/** One connection, from its ticket to its end. */
export async function listenOnce(session: Session, history: History, listener: ChatListener): Promise<void> {
  await session.signIn();
  const { href: url } = await socketAddress(session);
  const { dispatcher } = await wayTo(new URL(url), session.context);
  const client = new SocketModeClient({
    // The address has been fetched and checked, so the library needs no token and makes no request.
    appToken: 'withheld',
    clientOptions: { fetch: async () => Response.json({ ok: true, url }), retryConfig: { retries: 0 } },
    autoReconnectEnabled: false,
    dispatcher,
    logger: SILENT,
  });
  const ended = Promise.withResolvers<void>();
  const end = (): void => ended.resolve();

  /** What is not acknowledged, Slack sends again. */
  async function take(body: unknown, ack: () => Promise<void>): Promise<void> {
    const events = await eventsIn(body, session, history).catch((error: unknown) => {
      if (!isTransient(toProblem(error))) ended.reject(error);
      throw error;
    });
    for (const event of events) await listener.event(event);
    await ack();
  }

  let queue = Promise.resolve();
  client.on('slack_event', ({ body, ack }: { body: unknown; ack: () => Promise<void> }) => {
    queue = queue.then(() => take(body, ack)).catch(() => undefined);
  });
  client.on('disconnected', end);
  const patience = setTimeout(end, HELLO_WITHIN);
  client.on('connected', () => {
    clearTimeout(patience);
    listener.state('connected');
  });
  const stopping = addAbortListener(session.context.signal, end);
  try {
    client.start().catch(end);
    await ended.promise;
  } finally {
    clearTimeout(patience);
    stopping[Symbol.dispose]();
    await client.disconnect();
    await dispatcher.destroy();
    await queue;
  }
}

async function eventsIn(body: unknown, session: Session, history: History): Promise<ChatEvent[]> {
  const event = Envelope.safeParse(body).data?.event;
  if (!event) return [];
  if (event.type === 'message') {
    const posts = await history.toPosts(event.channel, [event]);
    return messagesOf(posts).map((message) => ({ type: 'message', message }));
  }
  if (event.type !== 'member_joined_channel') {
    // The socket outlives the bot's token. This throws if it is the one that was revoked.
    await session.signIn();
    return [];
  }
  const { user_id: self, team_id: workspace } = await session.me();
  if (event.user !== self) return [];
  const { channel, inviter } = event;
  const asking = session.read(ChannelReply, session.api.conversations.info({ channel }));
  const channelName = (await asking.catch(unless('channel_not_found')))?.channel.name ?? channel;
  return [{ type: 'invited', workspace, channel, channelName, by: inviter || undefined }];
}
