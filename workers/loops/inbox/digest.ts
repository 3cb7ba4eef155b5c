import { z } from 'zod';
import { instant } from '../../../core/basics.ts';
import { DigestLine, type Digest } from '../../../core/digest.ts';
import { plural, sentences, series, t } from '../../../core/i18n/index.ts';
import { senderName, type MailDetail } from '../../../core/loops/inbox.ts';
import { categoriesOf, URGENT, type InboxSettings } from '../../../core/loops/inbox-settings.ts';
import type { Item, ItemReport } from '../../../core/runs.ts';
import { dayOf, nextTimeOfDay } from '../../../core/schedule.ts';
import { clip } from '../../../core/text/plain.ts';
import { asJson } from '../../runtime/desk.ts';
import type { Lead, Turn } from '../../runtime/loop.ts';

const MOST_LINES = 15;
const LONGEST_LINE = 160;

/** The mail since the last digest, by mailbox and category. A line is a sender and a subject. */
const Tally = z.array(
  z.object({ account: z.string(), category: z.string(), count: z.number(), lines: z.array(DigestLine) }),
);
type Tally = z.infer<typeof Tally>;

/** The note to commit with a message's report, so that the digest counts it exactly when it was handled. */
export async function tallied(
  turn: Turn,
  { title, url }: Item,
  { account, category, from }: MailDetail,
): Promise<ItemReport['memory']> {
  const tally = (await turn.recall('tally', Tally)) ?? [];
  const own = tally.find((one) => one.account === account && one.category === category);
  const line = { text: clip(`${clip(senderName(from), 60)}: ${title}`, LONGEST_LINE), url };
  const lines = [...(own?.lines ?? []), line].slice(0, MOST_LINES);
  const others = tally.filter((one) => one !== own);
  return { tally: asJson([...others, { account, category, count: (own?.count ?? 0) + 1, lines }]) };
}

/** The digest's lead if its time has come, and when the next is due. Missed days merge into one. */
export async function dailyDigest(
  turn: Turn,
  settings: InboxSettings,
  unread: readonly string[],
): Promise<{ leads: Lead[]; wakeAt: string }> {
  const now = Date.now();
  const after = (time: number): number => nextTimeOfDay(settings.digestTime, turn.timeZone, time);
  const wakeAt = instant(after(now));
  const last = await turn.recall('digest-at', z.number());
  if (last === undefined || last > after(now)) await turn.remember('digest-at', now);
  if (last === undefined || after(last) > now) return { leads: [], wakeAt };

  const item: Item = {
    key: `digest/${instant(after(last))}`,
    // A day's digest may have gone early, under a wrong clock. Taking this one for it would end all digests.
    revision: instant(last),
    reference: dayOf(now, turn.timeZone),
    title: t('Daily mail digest'),
    confidential: false,
  };
  async function work(): Promise<ItemReport> {
    const tally = (await turn.recall('tally', Tally)) ?? [];
    const briefing = digestOf(item.title, tally, turn.loop.use, settings, unread);
    return {
      outcome: 'briefed',
      summary: briefing.summary,
      briefing,
      memory: { tally: null, 'digest-at': now },
    };
  }
  return { leads: [{ ...item, source: 'daily digest', open: async () => ({ item, work }) }], wakeAt };
}

function digestOf(
  title: string,
  tally: Tally,
  accounts: readonly string[],
  settings: InboxSettings,
  unread: readonly string[],
): Digest {
  const order = categoriesOf(settings).map(({ name }) => name);
  const total = (groups: Tally): number => groups.reduce((sum, { count }) => sum + count, 0);
  const urgent = total(tally.filter(({ category }) => category === URGENT));
  const sections = tally
    .filter(({ category }) => category !== URGENT)
    .toSorted(
      (a, b) => a.account.localeCompare(b.account) || order.indexOf(a.category) - order.indexOf(b.category),
    )
    .map(({ account, category, count, lines }) => ({
      heading:
        accounts.length > 1
          ? t('{{category}} in {{account}} ({{count}})', { category, account, count })
          : t('{{category}} ({{count}})', { category, count }),
      lines:
        count > lines.length
          ? [...lines, { text: t('And {{count}} more.', { count: count - lines.length }) }]
          : lines,
    }));
  const said = [
    tally.length > 0 &&
      plural(
        total(tally),
        '{{count}} message since the last digest.',
        '{{count}} messages since the last digest.',
      ),
    tally.length === 0 &&
      (unread.length > 0
        ? t('No new mail in the mailboxes that could be read.')
        : t('No new mail since the last digest.')),
    urgent > 0 &&
      plural(
        urgent,
        '{{count}} was urgent, and you were told at once.',
        '{{count}} were urgent, and you were told at once.',
      ),
    unread.length > 0 && t('Could not look at {{accounts}}.', { accounts: series(unread) }),
  ];
  return { title, summary: sentences(...said), sections, urgency: 'routine' };
}

export function urgentBriefing(
  { title, url }: Item,
  { from, account }: Pick<MailDetail, 'from' | 'account'>,
  note?: string,
): Digest {
  return {
    title: t('Urgent mail from {{sender}}', { sender: senderName(from) }),
    summary: title,
    // Anybody can give any name, so the address is shown too.
    sections: [
      {
        heading: t('In {{account}}', { account }),
        lines: [{ text: from.address || title, url, detail: note }],
      },
    ],
    urgency: 'urgent',
  };
}
