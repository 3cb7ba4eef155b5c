import { instant } from '../../../core/basics.ts';
import { t } from '../../../core/i18n/index.ts';
import type { Research } from '../../../core/loops/topics.ts';
import { fail } from '../../../core/problem.ts';
import type { ItemReport } from '../../../core/runs.ts';
import { dayOf } from '../../../core/schedule.ts';
import { fold } from '../../../core/text/plain.ts';
import { asJson } from '../../runtime/desk.ts';
import type { Desk, Lead, Loop, Turn } from '../../runtime/loop.ts';
import { webOf } from '../../runtime/web.ts';
import { afterSending, daysToCover, History, historyName, recentlySent } from './history.ts';
import type { Inquiry } from './inquiry.ts';
import { MOST_TOPICS, TopicsSettings } from './manifest.ts';
import { answerReport, topicReport } from './report.ts';
import { Roster, updateRoster, type Known } from './roster.ts';
import { investigate } from './rounds.ts';

export const loop: Loop = {
  async discover(turn) {
    const leads = turn.question ? [questionLead(turn, turn.question)] : await topicLeads(turn);
    return { leads, problems: [], sources: leads.length, limit: MOST_TOPICS };
  },
};

function questionLead(turn: Turn, question: string): Lead {
  return leadOf(turn, 'question', question, async (desk) =>
    answerReport(question, await research(turn, desk, { subject: { question }, sent: [], privateHosts: [] })),
  );
}

async function topicLeads(turn: Turn): Promise<Lead[]> {
  const { topics, privateHosts } = TopicsSettings.parse(turn.loop.settings);
  const before = (await turn.recall('topics', Roster)) ?? [];
  const roster = updateRoster(before, topics, Date.now());
  await turn.remember('topics', roster);
  for (const { key } of before) {
    if (!roster.some((known) => known.key === key)) await turn.remember(historyName(key), null);
  }
  const current = roster.filter(({ removedAt }) => !removedAt);
  return (turn.only ? [topicNamed(current, turn.only)] : current).map(({ key, name, notable }) =>
    leadOf(turn, key, name, async (desk) => {
      const now = Date.now();
      const history = (await turn.recall(historyName(key), History)) ?? { sent: [] };
      const found = await research(turn, desk, {
        subject: { name, notable, days: daysToCover(history, now) },
        sent: recentlySent(history, now),
        privateHosts,
      });
      const memory = { [historyName(key)]: asJson(afterSending(history, found, now)) };
      return { ...topicReport(name, found), memory };
    }),
  );
}

function topicNamed(topics: readonly Known[], name: string): Known {
  return (
    topics.find((topic) => fold(topic.name) === fold(name)) ??
    fail('invalid', t('This loop has no topic named “{{name}}”.', { name }), {
      fix: t('Use one of: {{names}}.', { names: topics.map((topic) => topic.name).join(', ') }),
    })
  );
}

function leadOf(turn: Turn, key: string, title: string, work: (desk: Desk) => Promise<ItemReport>): Lead {
  // Only a search can tell whether there is news, so every run is a new revision.
  const revision = instant(Date.now());
  const reference = today(turn);
  const item = { key, revision, reference, title, confidential: false };
  // Topics share a source only when they share an account, whose trouble would meet each of them.
  const source = turn.loop.use.join() || key;
  return { key, revision, reference, source, open: async () => ({ item, work }) };
}

async function research(
  turn: Turn,
  desk: Desk,
  about: Pick<Inquiry, 'subject' | 'sent' | 'privateHosts'>,
): Promise<Research> {
  const { job } = turn;
  const accounts: Inquiry['accounts'] = turn.loop.use.map((id) => ({
    id,
    search: async (query, options) => (await job.capability(id, 'search')).search(query, options),
  }));
  const web = webOf(job, about.privateHosts);
  const found = await investigate({ ...about, desk, web, accounts, today: today(turn), signal: job.signal });
  return { kind: 'topics', at: instant(Date.now()), ...found };
}

function today({ timeZone }: Turn): string {
  return dayOf(Date.now(), timeZone);
}
