import type { Conversation, Move, Script } from '../stand-ins/model/index.ts';

const READ: Move = { call: 'read_thread' };

export function isBot({ tools }: Conversation): boolean {
  return tools.includes('read_thread');
}

export function sends(text: string, more: object = {}): Move {
  return { call: 'send', input: { text, remindAfterMinutes: 0, ...more } };
}

/** The unread messages in what `read_thread` gave. */
export function unreadIn({ results: [thread = ''] }: Conversation): string {
  return thread
    .split('\n')
    .filter((line) => line.includes('"unread":true'))
    .join('\n');
}

/** An agent that reads the thread, makes the moves for the words in it, and sends all that they gave it. */
export function botScript(movesFor: Readonly<Record<string, readonly Move[]>>): Script {
  return (conversation) => {
    const { turn, results } = conversation;
    const [, moves = []] =
      Object.entries(movesFor).find(([words]) => unreadIn(conversation).includes(words)) ?? [];
    const found = results.slice(1).join('\n') || 'Hello.';
    return [READ, ...moves, sends(found)][turn] ?? { prose: 'Thoughts that are for nobody.' };
  };
}
