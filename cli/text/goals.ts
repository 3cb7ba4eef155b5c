import type { GateView, GoalEntry, GoalSummary, GoalView, TurnResult } from '../../core/api/goals.ts';
import {
  brief,
  columns,
  count,
  facts,
  lines,
  paragraphs,
  problemText,
  section,
  table,
  when,
} from './layout.ts';

const ENTRIES_SHOWN = 15;

export function goalsTable(goals: readonly GoalSummary[]): string {
  const rows = goals.map(({ id, status, progress, budget, reason }) => [
    id,
    status,
    `${progress.done}/${progress.of}`,
    `${budget.turns.used}/${budget.turns.most}`,
    brief(reason),
  ]);
  return table(['goal', 'status', 'todos', 'turns', 'why'], rows);
}

export function statusLine({ id, status, reason }: GoalSummary): string {
  return `${id}: ${status}. ${reason}`;
}

export function turnText(result: TurnResult): string {
  return lines(...result.results.map(entryText), problemText(result.turn?.problem), statusLine(result));
}

export function gateText({ id, goal, question, grants, options }: GateView): string {
  return lines(
    `${id}: ${question}`,
    grants && `Approval grants: ${grants}`,
    columns(options.map(({ value, label }) => [`loopx goal answer ${goal} ${id} ${value}`, label])),
  );
}

export function goalText(goal: GoalView): string {
  const { settings, budget, result } = goal;
  const outOf = (used: string, most: number | undefined): string =>
    most ? `${used} of ${count(most)}` : used;
  const todos = goal.todos.filter(({ status }) => status !== 'dropped');
  const written = result?.effects.map(({ effect, status, result: where }) => [
    effect.kind,
    status,
    where?.url,
  ]);
  return paragraphs(
    lines(statusLine(goal), settings.objective),
    facts({
      Project: settings.repo || `${settings.account} ${settings.project}`,
      Branch: goal.branch,
      Checks: settings.checks.join('; '),
      Scope: settings.scope.join(', '),
      Turns: outOf(count(budget.turns.used), budget.turns.most),
      Tokens: outOf(count(budget.tokens.used), budget.tokens.most),
      'Hours today': outOf(budget.hoursToday.used.toFixed(1), budget.hoursToday.most),
      Until: when(goal.decision.until),
      Result: result?.folder,
      Progress: goal.progressPath,
    }),
    section(
      'Waiting for you',
      paragraphs(...goal.gates.filter(({ state }) => state === 'open').map(gateText)),
    ),
    section(
      'Granted',
      columns(
        goal.gates
          .filter(({ inForce }) => inForce)
          .map(({ id, grants, answer }) => [id, grants, answer?.label]),
      ),
    ),
    section(
      'Todos',
      columns(todos.map(({ id, status, priority, title }) => [id, status, `P${priority}`, brief(title)])),
    ),
    section(
      'Dead ends',
      lines(...goal.deadEnds.slice(-5).map(({ approach, why }) => `${brief(approach)}: ${brief(why)}`)),
    ),
    section('Written', columns(written ?? [])),
    section('Timeline', timelineText(goal.timeline.slice(-ENTRIES_SHOWN))),
  );
}

export function timelineText(entries: readonly GoalEntry[]): string {
  return columns(
    entries.map(({ at, kind, verdict, text, run }) => [when(at), verdict ?? kind, brief(text), run]),
  );
}

export function entryText({ todo, verdict, text }: GoalEntry): string {
  return `${todo}: ${verdict}. ${text}`;
}
