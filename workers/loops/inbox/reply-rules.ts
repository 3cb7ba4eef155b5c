import { z } from 'zod';
import type { MailAddress, MailHeader } from '../../../core/capabilities/mail.ts';
import { t } from '../../../core/i18n/index.ts';
import { matchesSender } from '../../../core/loops/inbox-senders.ts';
import { headerLine, type Box } from './boundary.ts';

const MOST_RECIPIENTS = 20;
const NO_REPLY =
  /(?:^|[._+-])(?:(?:no|do[._-]?not|dont)[._-]?(?:reply|respond)|mailer-daemon|postmaster|bounces?)(?![a-z])/i;
const REPLY_PREFIX = /^(?:re|aw|sv|antw|回复|回覆|答复|答覆)\s*(?:\[\d+\]\s*)?[:：]/i;
const Deliverable = z.string().regex(/^[^\s@<>,;]+@[^\s@<>,;]+$/);

/** Reply-To if there is one, and otherwise the sender. Never those in copy, and never the owner. */
export function recipientsOf({ owner }: Box, { from, replyTo }: MailHeader): MailAddress[] {
  const people = (replyTo.length > 0 ? replyTo : [from]).filter(
    ({ address }) =>
      Deliverable.safeParse(address).success &&
      !NO_REPLY.test(address.replace(/@.*/, '')) &&
      !matchesSender(owner, address),
  );
  return [
    ...new Map(people.map(({ name, address }) => [address, { name: headerLine(name), address }])).values(),
  ].slice(0, MOST_RECIPIENTS);
}

/** The words stay whole, because some services keep a reply in its thread only while they match. */
export function replySubject({ subject }: Pick<MailHeader, 'subject'>): string {
  return REPLY_PREFIX.test(subject.trim()) ? subject.trim() : `Re: ${subject}`.trim();
}

/** Why nobody is there to write to, if that is so. */
export function whyNoReader(box: Box, message: MailHeader): string | undefined {
  if (matchesSender(box.owner, message.from.address)) return t('No draft, because it is from you.');
  if (message.automated) return t('No draft, because a list or a program sent it.');
  if (NO_REPLY.test(message.from.address.replace(/@.*/, '')) || recipientsOf(box, message).length === 0)
    return t('No draft, because the sender takes no replies.');
  return undefined;
}
