import type { ItemView } from '../../../core/api/runs.ts';
import type { MailDraft } from '../../../core/capabilities/mail.ts';
import { mailOf, type MailDetail } from '../../../core/loops/inbox.ts';
import { unlessGone } from '../../../core/problem.ts';
import { hasAnswered } from '../../runtime/mail-thread.ts';
import type { Box } from './boundary.ts';

/** The draft as Loop X last wrote it. */
export function lastWritten(item: ItemView): MailDetail['draft'] {
  return item.effects.find(({ result }) => result?.draft)?.result?.draft ?? mailOf(item)?.draft;
}

/** The item's draft as the mailbox has it now. Once it has been sent or deleted, its card leaves Review. */
export async function currentDraft(box: Box, item: ItemView): Promise<MailDraft | undefined> {
  const written = lastWritten(item);
  if (!written) return undefined;
  const draft = (await box.mailbox.draft(written.id)) ?? (await savedAnew(box, item));
  // While a newer draft takes this one's place, neither may be found.
  const isBeingReplaced = item.effects.some(
    ({ effect, status }) =>
      effect.kind === 'mail.draft' && ['proposed', 'started', 'unknown'].includes(status),
  );
  if (!draft && !isBeingReplaced) await box.turn.job.host('attention.clear', { key: item.key });
  return draft;
}

export async function clearFinishedDrafts(box: Box): Promise<void> {
  for (const item of await box.turn.job.host('attention.list', {})) {
    // Tidying must not hold up new mail. Trouble with the mailbox has been reported by then.
    if (mailOf(item)?.account === box.account) await currentDraft(box, item).catch(() => undefined);
  }
}

/** Many mail programs save an edit as a new draft, and delete the old one. */
async function savedAnew({ mailbox, owner }: Box, item: ItemView): Promise<MailDraft | undefined> {
  const mail = mailOf(item);
  const header = mail && (await unlessGone(mailbox.header(mail.message)));
  const thread = header && (await mailbox.thread(header));
  const successor = thread?.drafts.at(-1);
  if (!thread || !mail || !successor) return undefined;
  // After the owner's answer, a draft in the thread belongs to some later message.
  return hasAnswered(owner, thread, mail.receivedAt) ? undefined : mailbox.draft(successor.id);
}
