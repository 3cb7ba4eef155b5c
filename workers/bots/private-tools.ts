import { z } from 'zod';
import { DAY, instant } from '../../core/basics.ts';
import type { MailHeader } from '../../core/capabilities/mail.ts';
import { plural, t } from '../../core/i18n/index.ts';
import { isFromAnyOf } from '../../core/loops/inbox-senders.ts';
import { fail } from '../../core/problem.ts';
import { clip } from '../../core/text/plain.ts';
import { borrowBox, showToModel } from '../loops/inbox/boundary.ts';
import { accountsWith } from '../runtime/accounts.ts';
import { ledgerTools } from '../runtime/ledger-tools.ts';
import { tool, type Tool } from '../sessions/session.ts';
import { asData, type Kit } from './kit.ts';

const MOST_MAIL = 50;
const LONGEST_MAIL = 50_000;
const MOST_EVENTS = 100;
const LONGEST_RANGE = 62 * DAY;

/** For the owner's direct messages. Anywhere else the job's grant has none of these accounts. */
export function privateTools(kit: Kit): Tool[] {
  return [...ledgerTools(kit.turn.job), ...mailTools(kit), ...calendarTools(kit)];
}

/** Mail from a sender that an inbox loop excludes reaches no agent, this one included. */
function mailTools({ turn, record }: Kit): Tool[] {
  const { job } = turn;
  const accounts = accountsWith(turn, 'mail');
  if (accounts.length === 0) return [];
  /** An agent can read only what it was offered. */
  const offered = new Map<string, { account: string; header: MailHeader }>();

  async function list({ days, address }: { days: number; address?: string | undefined }): Promise<string> {
    const excluded = await job.host('mail.excluded', {});
    const query = { since: instant(Date.now() - days * DAY), limit: MOST_MAIL };
    const lines: string[] = [];
    for (const account of accounts) {
      const mailbox = await job.capability(account, 'mail');
      const found = address
        ? await mailbox.withPeople([address.toLowerCase()], query)
        : (await mailbox.unread({ ...query, except: new Set() })).messages;
      const headers = found.filter((header) => !isFromAnyOf(excluded, header));
      const what = plural(
        headers.length,
        'The subject, sender and date of {{count}} message',
        'The subject, sender and date of {{count}} messages',
      );
      record({ type: 'read', account, what });
      for (const header of headers) {
        const id = String(offered.size + 1);
        offered.set(id, { account, header });
        lines.push(JSON.stringify({ id, from: header.from, subject: header.subject, at: header.receivedAt }));
      }
    }
    return asData('mail', lines);
  }

  async function read({ id }: { id: string }): Promise<string> {
    const { account, header } = offered.get(id) ?? fail('refused', 'Use an id that list_mail gave.');
    const text = await showToModel(await borrowBox(turn, account), header, { limit: LONGEST_MAIL });
    record({ type: 'read', account, what: t('The text of one message') });
    return asData('the text of a mail', [text]);
  }

  const Query = z.object({ days: z.int().min(1).max(30).default(3), address: z.email().optional() });
  return [
    tool({
      name: 'list_mail',
      description: 'The owner’s unread mail or, with an address, their mail with that person.',
      input: Query,
      run: list,
    }),
    tool({
      name: 'read_mail',
      description: 'The text of one listed mail. It stays unread.',
      input: z.object({ id: z.string().max(20) }),
      run: read,
    }),
  ];
}

function calendarTools({ turn, record }: Kit): Tool[] {
  const accounts = accountsWith(turn, 'calendar');
  if (accounts.length === 0) return [];
  const Range = z.object({ from: z.iso.datetime({ offset: true }), to: z.iso.datetime({ offset: true }) });

  async function list(range: z.infer<typeof Range>): Promise<string> {
    const [from, to] = [Date.parse(range.from), Date.parse(range.to)];
    if (to <= from || to - from > LONGEST_RANGE) fail('refused', 'Give a range of up to two months.');
    const lines: string[] = [];
    for (const account of accounts) {
      const calendar = await turn.job.capability(account, 'calendar');
      const events = (await calendar.events({ from: instant(from), to: instant(to) })).slice(0, MOST_EVENTS);
      record({ type: 'read', account, what: plural(events.length, '{{count}} event', '{{count}} events') });
      for (const { title, start, end, allDay, location, attendees, description } of events) {
        const people = attendees.slice(0, 10).map(({ name, address }) => name || address);
        lines.push(
          JSON.stringify({ title, start, end, allDay, location, people, about: clip(description, 300) }),
        );
      }
    }
    return asData('events', lines);
  }

  return [
    tool({
      name: 'list_events',
      description: 'The owner’s calendar events in a range of time.',
      input: Range,
      run: list,
    }),
  ];
}
