import { ApplicationFlags, PermissionFlagsBits } from 'discord-api-types/v10';
import { z } from 'zod';
import type { Chat } from '../../core/capabilities/chat.ts';
import type { Connection } from '../../core/connector.ts';
import { t } from '../../core/i18n/index.ts';
import { peekChannels } from '../chat/peek.ts';
import { messagesOf } from '../chat/posts.ts';
import { chatWriter } from '../chat/writer.ts';
import type { ClientContext } from '../client.ts';
import { grants, guildsOf, visibleChannels } from './channels.ts';
import { openHistory } from './history.ts';
import { discordPen } from './pen.ts';
import { openSession, Snowflake, type Session } from './session.ts';

/** By the names that Discord's own settings give them. */
const PERMISSIONS = {
  'View Channels': PermissionFlagsBits.ViewChannel,
  'Read Message History': PermissionFlagsBits.ReadMessageHistory,
  'Create Public Threads': PermissionFlagsBits.CreatePublicThreads,
  'Send Messages in Threads': PermissionFlagsBits.SendMessagesInThreads,
  'Attach Files': PermissionFlagsBits.AttachFiles,
  'Add Reactions': PermissionFlagsBits.AddReactions,
};
const READS_CONTENT = ApplicationFlags.GatewayMessageContent | ApplicationFlags.GatewayMessageContentLimited;

const Application = z.object({ id: Snowflake, flags: z.number().default(0) });

export async function open(context: ClientContext): Promise<Connection> {
  const session = await openSession(context);
  const history = openHistory(session);
  const chat: Chat = {
    async identity() {
      const { id, username } = await session.me();
      return { id, name: username, workspaces: (await guildsOf(session)).map((guild) => guild.id) };
    },
    // Only the listener needs the gateway's library.
    listen: async (listener) => (await import('./gateway.ts')).listen(session, history, listener),
    channels: () => visibleChannels(session),
    thread: async (place) => messagesOf(await history.thread(place)),
    since: async (channel, after) => messagesOf(await history.since(channel, Date.parse(after))),
  };
  return {
    test: () => test(session),
    peek: () => peekChannels(chat),
    chat,
    writer: chatWriter(discordPen(session, history), context.account),
  };
}

/** It opens no socket, which would use up one of the day's sessions. */
async function test(session: Session): ReturnType<Connection['test']> {
  const { id, flags } = await session.get(Application, '/applications/@me');
  const { username } = await session.me();
  const guilds = await guildsOf(session);
  const lacking = Object.entries(PERMISSIONS)
    .filter(([, bit]) => guilds.some(({ permissions }) => !grants(permissions, bit)))
    .map(([name]) => name);
  const all = Object.values(PERMISSIONS).reduce((bits, bit) => bits | bit);
  const url = `${session.home.base.origin}/oauth2/authorize?client_id=${id}&scope=bot&permissions=${all}`;
  const needsAdding = guilds.length === 0 || lacking.length > 0;
  return {
    identity:
      guilds.length > 0 ? `@${username} (${guilds.map(({ name }) => name).join(', ')})` : `@${username}`,
    missing: flags & READS_CONTENT ? lacking : ['Message Content Intent', ...lacking],
    warnings: needsAdding
      ? [t('To add the bot to a server with the permissions it needs, open {{url}}', { url })]
      : [],
  };
}
