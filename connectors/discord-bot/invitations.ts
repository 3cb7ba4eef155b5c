import { z } from 'zod';
import type { ChatChannel, ChatListener } from '../../core/capabilities/chat.ts';
import { visibleChannels } from './channels.ts';
import { Snowflake, type Session } from './session.ts';

const Subject = z.object({ id: Snowflake });

/**
 * Discord has no invitation to a channel. The nearest things are that the bot is added to a server, which counts
 * for its first channel, and that a channel is opened to it. Neither says who did it.
 */
export function watchInvitations(
  session: Session,
  listener: ChatListener,
): (type: string, data: unknown) => Promise<void> {
  let known: ChatChannel[] | undefined;
  return async (type, data) => {
    if (type === 'READY') known ??= await visibleChannels(session);
    if (!['GUILD_CREATE', 'CHANNEL_CREATE', 'CHANNEL_UPDATE'].includes(type)) return;
    const subject = Subject.safeParse(data).data?.id;
    const isAbout = ({ id, workspace }: ChatChannel): boolean => id === subject || workspace === subject;
    // Every connection announces each server again.
    if (type === 'GUILD_CREATE' && known?.some(isAbout)) return;
    const now = (await visibleChannels(session)).filter(isAbout);
    const [first] = now;
    if (first && type !== 'CHANNEL_CREATE' && !known?.some(isAbout))
      await listener.event({
        type: 'invited',
        workspace: first.workspace,
        channel: first.id,
        channelName: first.name,
      });
    known = [...(known ?? []).filter((channel) => !isAbout(channel)), ...now];
  };
}
