import { z } from 'zod';
import { MINUTE } from '../../../core/basics.ts';
import type { FeedEntry } from '../../../core/capabilities/feeds.ts';
import { phrase, t } from '../../../core/i18n/index.ts';
import type { Problem } from '../../../core/problem.ts';
import type { ItemReport } from '../../../core/runs.ts';
import { accountsWith } from '../../../workers/runtime/accounts.ts';
import type { Desk, Lead, Loop } from '../../../workers/runtime/loop.ts';
import { OutagesSettings } from './manifest.ts';

const Verdict = z.object({ touchesUs: z.boolean(), why: z.string().describe('One sentence.') });

export const loop: Loop = {
  async discover(turn) {
    const { relyOn } = OutagesSettings.parse(turn.loop.settings);
    const leads: Lead[] = [];
    const problems: Problem[] = [];
    let sources = 0;
    for (const account of accountsWith(turn, 'feeds')) {
      for (const reading of await (await turn.job.capability(account, 'feeds')).read({})) {
        sources++;
        if ('problem' in reading) problems.push(reading.problem);
        if (!('entries' in reading)) continue;
        turn.record({ type: 'read', account, what: reading.title });
        for (const entry of reading.entries) {
          const { id, title, url } = entry;
          const item = { key: `${account}/${id}`, revision: '1', reference: reading.title, title, url };
          const task = {
            item: { ...item, confidential: false },
            work: (desk: Desk) => judge(desk, entry, relyOn),
          };
          leads.push({ ...item, source: account, open: async () => task });
        }
      }
    }
    return { leads, problems, sources, limit: 10 };
  },
};

async function judge(desk: Desk, entry: FeedEntry, relyOn: readonly string[]): Promise<ItemReport> {
  const { title, summary, url } = entry;
  const { touchesUs, why } = await desk.ask({
    purpose: t('Judge an incident'),
    access: { mode: 'sealed' },
    instructions: `Say whether the incident touches any of these: ${relyOn.join(', ')}.`,
    parts: [{ what: phrase('incident'), text: `${title}\n\n${summary}` }],
    answer: Verdict,
    timeoutMs: 2 * MINUTE,
  });
  if (!touchesUs) return { outcome: 'quiet', summary: why };
  const sections = [{ heading: t('Incident'), lines: [{ text: title, url }] }];
  return { outcome: 'briefed', summary: why, briefing: { title, summary: why, sections, urgency: 'urgent' } };
}
