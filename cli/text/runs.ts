import type { Usage } from '../../core/agents.ts';
import type { EffectView, ItemView, Receipt, RunDetail, RunSummary } from '../../core/api/runs.ts';
import { digestAsText } from '../../core/digest.ts';
import type { Effect } from '../../core/effects.ts';
import type { CheckResult } from '../../core/evidence.ts';
import { placeOf } from '../../core/loops/mr-review.ts';
import type { Problem } from '../../core/problem.ts';
import type { RunEvent } from '../../core/runs.ts';
import { oneLine } from '../../core/text/plain.ts';
import { brief, columns, count, lines, paragraphs, problemText, section, table, when } from './layout.ts';

const CHECKED_ON = { base: 'before the change', change: 'with the change', 'without-fix': 'without the fix' };

export function runsTable(runs: readonly RunSummary[]): string {
  return table(
    ['run', 'loop', 'when', 'status', 'result'],
    runs.map((run) => [run.id, run.loop, when(run.startedAt ?? run.createdAt), run.status, resultText(run)]),
  );
}

export function resultText({ outcomes, reason }: RunSummary): string {
  return outcomesText(outcomes) || brief(reason);
}

export function outcomesText(outcomes: RunSummary['outcomes']): string {
  return Object.entries(outcomes)
    .flatMap(([outcome, amount]) => (amount ? `${amount} ${outcome}` : []))
    .join(', ');
}

export function runText(run: RunDetail): string {
  const answer = run.question && run.items[0]?.briefing;
  if (answer) return digestAsText(answer);
  const heldCount = run.items.filter(({ effects }) => effects.some(({ status }) => status === 'held')).length;
  return paragraphs(
    lines(
      `Run ${run.id}: ${run.status}${run.writes === 'rehearse' ? ' (a rehearsal)' : ''}.`,
      withProblem(run.reason, run.problem),
      run.waitingUntil && `It goes on by itself at ${when(run.waitingUntil)}.`,
    ),
    ...run.items.map(itemText),
    section('Digest', lines(...run.messages.map(effectText))),
    heldCount > 0 && `Waiting for your approval: ${heldCount}. See “loopx review list”.`,
  );
}

/** A reason or a summary often quotes its problem, which is then not said twice. */
function withProblem(text: string, problem: Problem | undefined): string {
  const unsaid = problemText(problem)
    .split('\n')
    .filter((line) => !text.includes(line));
  return lines(text, ...unsaid);
}

function itemText(item: ItemView): string {
  const heading = oneLine(`${item.active ? 'working' : item.outcome}: ${item.reference} ${item.title}`);
  const holds = item.holds.map(({ message }) => message);
  const body = lines(withProblem(item.summary, item.problem), ...holds, ...item.effects.map(effectText));
  return section(heading, body) || heading;
}

export function effectText({ effect, account, status, result, problem, nextTryAt }: EffectView): string {
  const heading = oneLine(
    `[${result?.skipped ? 'skipped' : status}] ${actionText(effect, account)} ${result?.url ?? ''}`,
  );
  return (
    section(
      heading,
      lines(result?.skipped, problemText(problem), nextTryAt && `Next try: ${when(nextTryAt)}`),
    ) || heading
  );
}

function actionText(effect: Effect, account: string): string {
  switch (effect.kind) {
    case 'issue.comment':
      return effect.internal ? 'internal comment' : 'comment';
    case 'issue.label':
    case 'mail.label':
      return `label ${effect.label}`;
    case 'branch.push':
      return `push ${effect.branch}`;
    case 'change.open':
      return `merge request into ${effect.target}`;
    case 'change.reply':
      return 'reply in the thread';
    case 'review.draft':
      return 'draft review';
    case 'chat.mark':
      return `mark as ${effect.state}`;
    case 'mail.draft':
      return `draft to ${effect.to.map(({ address }) => address).join(', ')}`;
    case 'message.send':
    case 'chat.send':
      return `message to ${account}`;
  }
}

/** The words that an effect would publish. */
export function wordsOf(effect: Effect): string {
  if (effect.kind === 'message.send') return digestAsText(effect.digest);
  const notes = effect.kind === 'review.draft' ? effect.notes : [];
  return paragraphs(
    'title' in effect && effect.title,
    'body' in effect && effect.body,
    ...notes.map(({ position, body }, index) =>
      section(oneLine(`Note ${index + 1}, ${placeOf(position)}`), body),
    ),
  );
}

export function checkText({ name, command, status, seconds }: CheckResult): string {
  return `${name} ${status} in ${seconds.toFixed(1)} s: ${brief(command)}`;
}

export function eventText(event: RunEvent): string {
  switch (event.type) {
    case 'note':
      return event.text;
    case 'step':
      return `${event.step.kind}: ${event.step.text}`;
    case 'check':
      return `${CHECKED_ON[event.on]}, ${checkText(event.check)}`;
    case 'read':
      return `read from ${event.account}: ${event.what}`;
    case 'withheld':
      return `withheld ${event.what}: ${event.why}`;
    case 'agent-call':
      return `${event.call.agent}, ${event.purpose}: ${usageText(event.call.usage)}`;
  }
}

export function usageText(usage: Usage | null): string {
  if (!usage) return 'usage unknown';
  const cost = usage.costUsd === null ? 'cost unknown' : `$${usage.costUsd.toFixed(2)} at list price`;
  return `${count(usage.inputTokens)} tokens in, ${count(usage.outputTokens)} out, ${cost}`;
}

export function receiptText({ read, sent, withheld, written, usage }: Receipt): string {
  const calls = sent.map((call) =>
    section(
      `${call.agent} (${call.mode}), ${call.purpose}: ${usageText(call.usage)}`,
      columns(call.given.map(({ what, bytes }) => [what, `${count(bytes)} bytes`])) || 'Instructions only',
    ),
  );
  return paragraphs(
    section('Read', columns(read.map(({ account, what }) => [account, what]))),
    section('Sent to an agent', lines(...calls) || 'Nothing'),
    section('Withheld', columns(withheld.map(({ what, why }) => [what, why]))),
    section('Written', columns(written.map(({ account, kind, url }) => [account, kind, url])) || 'Nothing'),
    section('Usage', usageText(usage)),
  );
}
