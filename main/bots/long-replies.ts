import { clip } from '../../core/text/plain.ts';
import type { Context } from '../context.ts';
import type { MessageRow } from '../ledger/chat-messages.ts';
import { LONGEST_MESSAGE } from './hear.ts';

/** What the bot attached to its replies in a thread, by message id. The service gives back only the summary. */
export function longReplies({ ledger }: Context, thread: readonly MessageRow[]): Map<string, string> {
  const runs = new Set(thread.flatMap(({ run }) => run ?? []));
  const sent = [...runs]
    .flatMap((run) => ledger.batches.ofRun(run))
    .flatMap(({ id }) => ledger.effects.of(id));
  const replies = new Map<string, string>();
  for (const { effect, result } of sent) {
    if (effect.kind === 'chat.send' && effect.attachment && result?.reference)
      replies.set(result.reference, clip(effect.attachment.text, LONGEST_MESSAGE));
  }
  return replies;
}
