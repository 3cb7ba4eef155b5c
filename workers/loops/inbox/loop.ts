import type { MailHeader } from '../../../core/capabilities/mail.ts';
import { plural, t } from '../../../core/i18n/index.ts';
import { InboxSettings } from '../../../core/loops/inbox-settings.ts';
import { toProblem, type Problem } from '../../../core/problem.ts';
import type { Item } from '../../../core/runs.ts';
import type { Lead, Loop } from '../../runtime/loop.ts';
import { requireWholeRun } from '../../runtime/whole-runs.ts';
import { headerLine, openBox, type Box } from './boundary.ts';
import { dailyDigest } from './digest.ts';
import { clearFinishedDrafts } from './drafts.ts';
import { keyOf, readOn, REVISION, type Unread } from './position.ts';
import { createSorter } from './sorter.ts';
import { triage } from './triage.ts';
import { noticeLeads } from './vip-notices.ts';

export const loop: Loop = {
  async discover(turn) {
    requireWholeRun(turn);
    const settings = InboxSettings.parse(turn.loop.settings);
    const leads: Lead[] = [];
    const troubles = new Map<string, Problem>();
    let more = 0;
    for (const account of turn.loop.use) {
      try {
        const box = await openBox(turn, account, settings);
        const unread = await readOn(box);
        recordReading(box, unread);
        leads.push(...(await leadsOf(box, unread.messages)));
        if (turn.errand === 'without-agent') continue;
        more += unread.more;
        await clearFinishedDrafts(box);
      } catch (error) {
        troubles.set(account, { account, ...toProblem(error) });
      }
    }
    // Last, so that it counts this run's mail too.
    const digest =
      turn.errand === 'without-agent' ? undefined : await dailyDigest(turn, settings, [...troubles.keys()]);
    leads.push(...(digest?.leads ?? []));
    const problems = [...troubles.values()];
    return {
      leads,
      problems,
      sources: turn.loop.use.length,
      // The cap has been applied above. A run that resumes counts its earlier items against the limit too.
      limit: (turn.finished ?? 0) + leads.length,
      more,
      wakeAt: digest?.wakeAt,
    };
  },
};

function recordReading({ turn, account }: Box, { messages, excluded }: Unread): void {
  const what = plural(messages.length + excluded, '{{count}} unread message', '{{count}} unread messages');
  turn.record({ type: 'read', account, what });
  if (excluded === 0) return;
  turn.record({
    type: 'withheld',
    what: plural(excluded, '{{count}} message in {{account}}', '{{count}} messages in {{account}}', {
      account,
    }),
    why: t('The sender is excluded.'),
  });
}

async function leadsOf(box: Box, messages: readonly MailHeader[]): Promise<Lead[]> {
  const { turn, account } = box;
  // A rehearsed message is a lead so that its held writes go out, but it needs no model again.
  const unsorted: MailHeader[] = [];
  for (const message of messages) {
    const history = await turn.job.host('item.history', { key: keyOf(account, message.id) });
    if (history.length === 0) unsorted.push(message);
  }
  const sort = createSorter(box, unsorted);

  return messages.flatMap((message) => {
    const item: Item = {
      key: keyOf(account, message.id),
      revision: REVISION,
      reference: headerLine(message.from.address),
      title: headerLine(message.subject) || t('(No subject)'),
      url: message.url,
      confidential: false,
    };
    if (turn.errand === 'without-agent')
      return unsorted.includes(message) ? noticeLeads(box, message, item) : [];
    return {
      ...item,
      source: account,
      open: async () => ({ item, work: (desk) => triage(box, sort, message, item, desk) }),
    };
  });
}
