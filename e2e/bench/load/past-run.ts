// One made-up run of the past, with all that a real one leaves in the ledger.
import { hash } from 'node:crypto';
import type { Digest } from '../../../core/digest.ts';
import type { Effect } from '../../../core/effects.ts';
import type { Outcome, RunEvent } from '../../../core/runs.ts';
import type { Ledger } from '../../../main/ledger/index.ts';

/** The loops take turns in this order, those that look often more than once. */
const LOOPS = [
  ['inbox', 'meeting-prep', 'ci-doctor', 'inbox', 'mr-review', 'issues', 'inbox'],
  ['meeting-prep', 'release-notes', 'rss', 'topics', 'custom', 'daily-digest'],
].flat();
const ENGLISH = 'invoice budget release export parser login timeout review roadmap contract survey'.split(
  ' ',
);
const CHINESE = '登录 页面 错误 预算 发布 合同 会议 报表 导出 审批 客户 季度 计划'.split(' ');
/** Each is in the items of one run, the 900th newest. */
export const RARE = { english: 'zeppelin', chinese: '熊猫' };

const OUTCOMES: Partial<Record<string, Outcome>> = { inbox: 'labelled', issues: 'answered' };
const USAGE = { inputTokens: 1200, outputTokens: 150, costUsd: 0.01 };

interface Past {
  readonly id: string;
  readonly loop: string;
  readonly at: string;
  /** How many runs have come after it. Everything else about it follows from this. */
  readonly age: number;
}

export function loopAt(age: number): string {
  return LOOPS[age % LOOPS.length] ?? 'inbox';
}

/** Two runs in five have items, and one in a hundred failed. */
export function addPastRun(ledger: Ledger, age: number, at: string): void {
  const loop = loopAt(age);
  const id = `${loop}-${hash('sha1', `${age}`).slice(0, 10)}`;
  const past = { id, loop, at, age };
  const problem =
    age % 100 === 99 ? { kind: 'forbidden' as const, message: 'The service refused.' } : undefined;
  const usual = loop === 'inbox' ? 3 : 1;
  const count = age % 5 > 1 ? 0 : usual;
  const outcome = OUTCOMES[loop] ?? 'briefed';
  const status = problem ? 'failed' : 'done';
  const result = count ? `Handled ${count} items.` : 'Nothing new.';
  const reason = problem ? `Could not look. ${problem.message}` : result;
  const times = { createdAt: at, startedAt: at, endedAt: at, slots: { first: at, last: at, count: 1 } };
  const outcomes = count ? { [outcome]: count } : {};
  ledger.runs.put({
    id,
    loop,
    status,
    reason,
    problem,
    outcomes,
    trigger: 'schedule',
    writes: 'act',
    ...times,
  });
  ledger.search.put(id, '', [id, status, reason]);

  const lines = Array.from({ length: count }, (_, number) => addItem(ledger, past, number, outcome));
  const call = {
    agent: 'claude' as const,
    mode: 'sealed' as const,
    promptBytes: 4000,
    usage: USAGE,
    windows: [],
  };
  const given = lines.map(({ text }) => ({ what: text, bytes: 1500 }));
  const events: RunEvent[] = [
    { type: 'note', text: 'It is due.' },
    { type: 'read', account: 'code', what: `${count} new items` },
    ...(count ? [{ type: 'agent-call' as const, purpose: 'Read the items', given, call }] : []),
    { type: 'note', text: reason },
  ];
  for (const event of events) ledger.events.add(id, { at, event });
  const sections = count ? [{ heading: 'Handled', lines }] : [];
  ledger.digests.put({ run: id, digest: { title: loop, summary: reason, sections, urgency: 'routine' } });
}

function addItem(ledger: Ledger, { id: run, loop, at, age }: Past, number: number, outcome: Outcome) {
  const key = `${loop === 'inbox' ? 'mail' : 'code'}/${age}-${number}`;
  const reference = loop === 'inbox' ? `sender${age % 300}@example.com` : `team/tally#${age}`;
  const title = age === 900 ? `${RARE.english} 关于${RARE.chinese}的计划` : wordsFor(key, 6);
  const summary = wordsFor(title, loop === 'inbox' ? 4 : 25);
  const line = { text: title, detail: summary, url: `https://code.example/${key}` };
  const briefing: Digest = {
    title,
    summary,
    sections: [{ heading: 'Points', lines: [line] }],
    urgency: 'routine',
  };
  const from = { name: 'A sender', address: reference };
  const mail = { account: 'mail', message: key, from, receivedAt: at, category: 'FYI', decidedBy: 'model' };
  const effects: Partial<Record<Outcome, Effect>> = {
    labelled: { kind: 'mail.label', message: key, label: 'Loop/FYI' },
    answered: { kind: 'issue.comment', project: '1', issue: `${age}`, body: summary, internal: false },
  };
  const effect = effects[outcome] ?? { kind: 'message.send', digest: briefing };

  const revision = '1';
  const { id: batch } = ledger.batches.put({
    id: hash('sha1', key).slice(0, 24),
    loop,
    run,
    item: key,
    revision,
    state: 'closed',
    tries: 0,
    createdAt: at,
  });
  ledger.effects.put({ key: batch, batch, position: 0, account: 'code', effect, status: 'done', result: {} });
  const item = { key, revision, reference, outcome, summary };
  ledger.items.put({
    ...item,
    run,
    batch,
    title,
    url: line.url,
    confidential: false,
    active: false,
    holds: [],
    ...(loop === 'inbox' && { detail: { kind: 'inbox', ...mail } }),
    ...(outcome === 'briefed' && { briefing }),
  });
  ledger.search.put(run, key, [reference, title, summary, outcome]);
  ledger.handled.put({ ...item, loop, failures: 0, seenAt: at });
  return line;
}

/** A third of all texts are Chinese. */
function wordsFor(seed: string, count: number): string {
  const [language = 0, ...picks] = hash('sha256', seed, 'buffer').subarray(0, count + 1);
  const [words, gap] = language % 3 === 0 ? [CHINESE, ''] : [ENGLISH, ' '];
  return picks.map((pick) => words[pick % words.length]).join(gap);
}
