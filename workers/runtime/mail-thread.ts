import type { Mailbox, MailHeader, MailThread } from '../../core/capabilities/mail.ts';
import { t } from '../../core/i18n/index.ts';
import { matchesSender } from '../../core/loops/inbox-senders.ts';
import { unlessGone } from '../../core/problem.ts';

/** Whether the owner has written in the thread since this time. */
export function hasAnswered(owner: readonly string[], { messages }: MailThread, since: string): boolean {
  return messages.some(
    ({ from, receivedAt }) =>
      matchesSender(owner, from.address) && Date.parse(receivedAt) >= Date.parse(since),
  );
}

/** Why the thread wants no new draft for this message, if it does not. */
export function whyTakenCareOf(
  owner: readonly string[],
  message: MailHeader,
  thread: MailThread,
): string | undefined {
  if (thread.drafts.length > 0) return t('No draft, because the thread has one already.');
  // A reply in the same second as the message is told from an earlier one by its place in the thread.
  const place = thread.messages.findIndex(({ id }) => id === message.id);
  const later = { ...thread, messages: thread.messages.slice(place + 1) };
  return hasAnswered(owner, later, message.receivedAt)
    ? t('No draft, because you have answered.')
    : undefined;
}

/** Writes may be approved days after they were proposed, so the mailbox is asked again first. */
export async function whyMailIsStale(
  mailbox: Mailbox,
  { message, unanswered }: { message: string; unanswered: boolean },
): Promise<string | undefined> {
  const header = await unlessGone(mailbox.header(message));
  if (!header) return t('The message has been moved or deleted in the meantime.');
  return unanswered
    ? whyTakenCareOf(await mailbox.addresses(), header, await mailbox.thread(header))
    : undefined;
}
