import type { Chat } from '../../core/capabilities/chat.ts';
import type { Connection } from '../../core/connector.ts';
import { t } from '../../core/i18n/index.ts';
import { peekChannels } from '../chat/peek.ts';
import { messagesOf } from '../chat/posts.ts';
import { stayConnected } from '../chat/reconnect.ts';
import { chatWriter } from '../chat/writer.ts';
import type { ClientContext } from '../client.ts';
import { openHistory } from './history.ts';
import { BOT_SCOPES } from './manifest.ts';
import { slackPen } from './pen.ts';
import { unless } from './refusals.ts';
import { openSession, type Session } from './session.ts';
import { listenOnce, socketAddress } from './socket.ts';

export async function open(context: ClientContext): Promise<Connection> {
  const session = await openSession(context);
  const history = openHistory(session);
  const chat: Chat = {
    async identity() {
      const me = await session.me();
      return { id: me.user_id, name: me.user, workspaces: [me.team_id] };
    },
    listen: (listener) =>
      stayConnected(listener, context.signal, () => listenOnce(session, history, listener)),
    channels: () => history.channels(),
    thread: async (place) => messagesOf(await history.thread(place)),
    since: async (channel, after) => messagesOf(await history.since(channel, Date.parse(after))),
  };
  return {
    test: () => test(session, chat),
    peek: () => peekChannels(chat),
    chat,
    writer: chatWriter(slackPen(session, history), context.account),
  };
}

/** It opens no socket, which would take events away from a bot that is listening. */
async function test(session: Session, chat: Chat): ReturnType<Connection['test']> {
  const { user, team, response_metadata: metadata } = await session.signIn();
  const { scopes = BOT_SCOPES } = metadata;
  const missing = BOT_SCOPES.filter((scope) => !scopes.includes(scope));
  if (!(await socketAddress(session).catch(unless('missing_scope')))) missing.push('connections:write');
  const isAlone = missing.length === 0 && (await chat.channels()).length === 0;
  const warnings = isAlone ? [t('The bot is in no channel yet. Type /invite and its name in one.')] : [];
  return { identity: `@${user} (${team})`, missing, warnings };
}
