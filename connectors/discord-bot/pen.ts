import { MessageFlags, Routes } from 'discord-api-types/v10';
import { z } from 'zod';
import type { ChatPlace } from '../../core/capabilities/chat.ts';
import { clippedLine } from '../../core/text/plain.ts';
import { SIGNS } from '../chat/posts.ts';
import type { Draft, Pen } from '../chat/writer.ts';
import { hasStatus } from '../http/problems.ts';
import { shortHash } from '../short-hash.ts';
import { Channel, isForum } from './channels.ts';
import { linkTo, Message, type History } from './history.ts';
import { Snowflake, type Session } from './session.ts';
import { toContent } from './text.ts';

const MESSAGE_LIMIT = 2000;
const NONCE_LIMIT = 25;
const THREAD_NAME_LIMIT = 80;

const Posted = z.object({ id: Snowflake });

export function discordPen(session: Session, history: History): Pen {
  const { write } = session;

  async function startThread(place: ChatPlace): Promise<Channel> {
    const { channel, thread } = place;
    const [first] = await history.toPosts([
      await session.get(Message, Routes.channelMessage(channel, thread)),
    ]);
    const name = clippedLine(first?.text ?? '', THREAD_NAME_LIMIT) || 'Loop X';
    return write(Channel, 'post', Routes.threads(channel, thread), { body: { name } }).catch(
      async (error: unknown) => {
        // Someone else may just have started it.
        const theirs = hasStatus(error, 400) && (await history.roomOf(place));
        if (theirs) return theirs;
        throw error;
      },
    );
  }

  return {
    fits: (text) => toContent(text, '0').length <= MESSAGE_LIMIT,
    read: (place) => history.thread(place),
    async post(place, draft, attachments) {
      const room = (await history.roomOf(place)) ?? (await startThread(place));
      // Discord drops a repeated nonce for a few minutes. After that, the tag in the text tells.
      const nonce = shortHash(draft.tag, NONCE_LIMIT);
      const body = { ...worded(draft), nonce, enforce_nonce: true };
      const files = attachments.map(({ name, text }) => ({ name, data: text, contentType: 'text/plain' }));
      const { id } = await write(Posted, 'post', Routes.channelMessages(room.id), { body, files });
      return { reference: id, url: linkTo(session, room, id) };
    },
    async edit({ thread }, id, draft) {
      await write(Posted, 'patch', Routes.channelMessage(thread, id), { body: worded(draft) });
    },
    async react({ channel, thread }, id, state) {
      const isOutsideThread = id === thread && !isForum(await history.channelOf(channel));
      const message = Routes.channelMessage(isOutsideThread ? channel : thread, id);
      await write(z.unknown(), 'put', `${message}/reactions/${encodeURIComponent(SIGNS[state])}/@me`);
    },
  };
}

function worded({ text, tag }: Draft): object {
  return {
    content: toContent(text, tag),
    allowed_mentions: { parse: [] },
    flags: MessageFlags.SuppressEmbeds,
  };
}
