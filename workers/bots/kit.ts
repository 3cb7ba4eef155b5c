import type { Conversation } from '../../core/protocol/chat.ts';
import type { RunEvent } from '../../core/runs.ts';
import { clip } from '../../core/text/plain.ts';
import type { Turn } from '../runtime/loop.ts';
import { writePrompt } from '../runtime/prompt.ts';

const LONGEST_RESULT = 60_000;

/** What a bot's tools work with. */
export interface Kit {
  readonly turn: Turn;
  readonly conversation: Conversation;
  /** On the timeline of the item under way. */
  record(event: RunEvent): void;
}

/** Whatever a tool reads, someone else wrote. */
export function asData(what: string, lines: readonly string[]): string {
  return writePrompt([{ what, text: clip(lines.join('\n'), LONGEST_RESULT) || '(nothing)' }]);
}
