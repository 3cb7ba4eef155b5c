import { DAY, instant } from '../../../core/basics.ts';
import { plural } from '../../../core/i18n/index.ts';
import { isFromAnyOf, matchesSender } from '../../../core/loops/inbox-senders.ts';
import { clippedLine } from '../../../core/text/plain.ts';
import { accountsWith } from '../../runtime/accounts.ts';
import { isGap, tryToRead, type Gap } from '../../runtime/readings.ts';
import { othersIn } from './people.ts';
import type { Occasion } from './prepare.ts';

const MOST_PEOPLE = 20;
const MOST_MAIL = 8;

/** All that a brief knows of a message. */
export interface MailLine {
  readonly subject: string;
  readonly sender: string;
  readonly receivedAt: string;
  readonly url?: string;
}

/** The newest mail with the others in the meeting. The owner's address would match every message. */
export async function readRecentMail(occasion: Occasion): Promise<{ mail: MailLine[]; gaps: Gap[] }> {
  const { turn, meeting, own, gaps } = occasion;
  const people = othersIn(meeting, own)
    .map(({ address }) => address)
    .filter((address) => address.includes('@'))
    .slice(0, MOST_PEOPLE);
  // A mailbox that could not say whose it is might be searched for its own address.
  const accounts = accountsWith(turn, 'mail').filter((id) => !gaps.some(({ source }) => source === id));
  if (people.length === 0) return { mail: [], gaps: [] };

  const readings = await Promise.all(
    accounts.map((account) => tryToRead(turn, account, () => search(occasion, account, people))),
  );
  const mail = readings
    .flatMap((reading) => (isGap(reading) ? [] : reading.value))
    .toSorted((a, b) => b.receivedAt.localeCompare(a.receivedAt));
  return { mail: mail.slice(0, MOST_MAIL), gaps: readings.filter(isGap) };
}

async function search(
  { turn, desk, settings }: Occasion,
  account: string,
  people: string[],
): Promise<MailLine[]> {
  const mailbox = await turn.job.capability(account, 'mail');
  const since = instant(Date.now() - settings.mailDays * DAY);
  const excluded = await turn.job.host('mail.excluded', {});
  const found = await mailbox.withPeople(
    people.filter((address) => !matchesSender(excluded, address)),
    { since, limit: MOST_MAIL },
  );
  const headers = found.filter((header) => !isFromAnyOf(excluded, header));
  const what = plural(
    headers.length,
    'The subject, sender and date of {{count}} message',
    'The subject, sender and date of {{count}} messages',
  );
  desk.record({ type: 'read', account, what });
  return headers.map(({ subject, from, receivedAt, url }) => ({
    subject: clippedLine(subject, 200),
    sender: clippedLine(from.name ? `${from.name} (${from.address})` : from.address, 160),
    receivedAt,
    url,
  }));
}
