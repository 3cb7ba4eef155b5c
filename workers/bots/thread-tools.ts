import { z } from 'zod';
import { parseCommand } from '../../core/bots/commands.ts';
import { Mark, Speech } from '../../core/bots/speech.ts';
import type { ChatMessage } from '../../core/capabilities/chat.ts';
import { plural } from '../../core/i18n/index.ts';
import type { ThreadMessage } from '../../core/protocol/chat.ts';
import { clip } from '../../core/text/plain.ts';
import { redact } from '../../core/text/secrets.ts';
import { tool, type Tool } from '../sessions/session.ts';
import { asData, type Kit } from './kit.ts';

/** Characters for the whole thread, which its messages share. */
const ROOM = 40_000;
const MOST_EARLIER = 50;

export function threadTools(kit: Kit): Tool[] {
  const { host } = kit.turn.job;
  const given = new Set<string>();

  async function read(): Promise<string> {
    const live = await liveThread(kit);
    const stored = await host('chat.read', {});
    const messages = withBackground(stored, live)
      .filter(({ text }) => kit.conversation.reach !== 'private' || !parseCommand(text))
      .filter(({ id, isRead, marks = [] }) => !isRead || !given.has(id) || marks.length > 0);
    for (const { id } of messages) given.add(id);
    const what = plural(messages.length, '{{count}} chat message', '{{count}} chat messages');
    kit.record({ type: 'read', account: kit.conversation.account, what });
    return asData('messages, oldest first, one JSON object a line', asLines(messages));
  }

  return [
    tool({
      name: 'read_thread',
      description: 'The messages of this thread that you have not been given yet.',
      input: z.object({}),
      run: read,
    }),
    tool({
      name: 'send',
      description: 'Says something in this thread. Nothing else that you write reaches anyone.',
      input: Speech,
      run: (speech) => host('chat.send', speech),
    }),
    tool({
      name: 'mark',
      description: 'Puts a progress note on a message, for people and other bots. It is no lock.',
      input: Mark,
      run: (mark) => host('chat.mark', mark),
    }),
  ];
}

/** It is only background, so failing to get it fails nothing. */
async function liveThread({ turn, conversation }: Kit): Promise<ChatMessage[]> {
  const chat = await turn.job.capability(conversation.account, 'chat');
  return chat.thread(conversation.place).catch(() => []);
}

/** Adds the marks, and what the thread held before the bot was listening. Anything newer will wake it by itself. */
function withBackground(stored: readonly ThreadMessage[], live: readonly ChatMessage[]): ThreadMessage[] {
  const newest = stored.at(-1)?.at ?? '';
  const owner = stored.find(({ isFromOwner }) => isFromOwner)?.sender.id;
  const earlier = live
    .filter(({ id, at }) => at <= newest && !stored.some((message) => message.id === id))
    .slice(-MOST_EARLIER)
    .map((message) => ({
      ...message,
      text: redact(message.text),
      isRead: true,
      isFromOwner: message.sender.id === owner,
    }));
  const marked = stored.map((message) => ({
    ...message,
    marks: live.find(({ id }) => id === message.id)?.marks,
  }));
  return [...earlier, ...marked].toSorted((a, b) => a.at.localeCompare(b.at));
}

/** As JSON, so that one message cannot pose as another's. The newest get their room first. */
function asLines(messages: readonly ThreadMessage[]): string[] {
  const lines: string[] = [];
  let room = ROOM;
  for (const { id, sender, isFromOwner, at, isRead, text, marks } of messages.toReversed()) {
    const role = isFromOwner
      ? 'owner'
      : { person: 'teammate', guest: 'guest', bot: 'bot', self: 'you' }[sender.kind];
    const line = JSON.stringify({
      id,
      from: sender.name,
      role,
      at,
      unread: !isRead,
      text: clip(text, room),
      marks,
    });
    lines.unshift(line);
    room -= line.length;
    if (room <= 0) break;
  }
  return lines;
}
