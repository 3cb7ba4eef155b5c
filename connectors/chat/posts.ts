import { ChatMarkState, type ChatMessage } from '../../core/capabilities/chat.ts';
import { shortHash } from '../short-hash.ts';

/** A message as the service holds it. Progress notes are posts too, though nobody reads them as messages. */
export interface Post extends ChatMessage {
  /** The hidden marker, if it has one. */
  readonly tag?: string;
  /** The states that this bot has marked it with. */
  readonly marked: readonly ChatMarkState[];
}

export const SIGNS: Readonly<Record<ChatMarkState, string>> = { working: '👀', done: '✅', blocked: '⛔' };

/** How many of a thread's newest messages are read. */
export const THREAD_LENGTH = 100;

const KINDS = { answer: 'a', note: 'b', file: 'f' };

/** Twelve hexadecimal digits. An answer and its file are tagged by their effect's key, a note by its message. */
export function tagFor(kind: keyof typeof KINDS, subject: string): string {
  return KINDS[kind] + shortHash(subject, 11);
}

export function noteText(state: ChatMarkState, note: string): string {
  return `${SIGNS[state]} ${note}`.trim();
}

/** A person who pastes a note's hidden marker is still heard. */
function isNote({ tag, sender }: Post): boolean {
  return (sender.kind === 'bot' || sender.kind === 'self') && (tag?.startsWith(KINDS.note) ?? false);
}

/** The messages among some posts, oldest first, each with the notes that bots left on it. */
export function messagesOf(posts: readonly Post[]): ChatMessage[] {
  const notes = Map.groupBy(posts.filter(isNote), ({ tag }) => tag);
  return posts
    .filter((post) => !isNote(post))
    .toSorted((a, b) => a.at.localeCompare(b.at) || a.id.localeCompare(b.id))
    .map(({ tag: _tag, marked: _marked, ...message }) => {
      const marks = notes.get(tagFor('note', message.id))?.flatMap(markIn);
      return marks ? { ...message, marks } : message;
    });
}

function markIn({ sender, text }: Post): NonNullable<ChatMessage['marks']> {
  return ChatMarkState.options
    .filter((state) => text.startsWith(SIGNS[state]))
    .map((state) => ({ by: sender.name, state, note: text.slice(SIGNS[state].length).trim() }));
}
