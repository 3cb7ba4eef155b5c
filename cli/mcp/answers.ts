import type { GateView, GoalView, ReportResult } from '../../core/api/goals.ts';
import type { Decision } from '../../core/goals/goal.ts';
import { decisionText, gateLine, reportText } from '../text/goal-clients.ts';
import { statusLine } from '../text/goals.ts';
import { brief, columns, facts, lines, paragraphs, section } from '../text/layout.ts';

// What an agent is told: the facts, and then what to do next. None of it says how the owner answers a gate.

const MOST_LISTED = 50;

export function afterDecision(decision: Decision): string {
  const next = { work: 'Next: claim.', plan: 'Next: propose_todos, from the packet below.' };
  const step = decision.steps[0]?.step;
  return lines(
    decisionText(decision),
    step === 'work' || step === 'plan' ? next[step] : 'Next: claim nothing, and tell the user.',
  );
}

export function afterReport(result: ReportResult): string {
  if (!result.verdict)
    return lines(
      reportText(result),
      'Next: tell the user. The work is kept, and verdict has the answer later.',
    );
  if (result.status === 'done') return lines(reportText(result), 'Next: nothing. The goal is done.');
  const isDone = result.verdict === 'verified';
  return lines(
    reportText(result),
    result.verdict === 'no-change' && 'Only the worktree that claim gave you is read.',
    !isDone && 'The todo is not done, and none of your changes will be in the next worktree.',
    'Next: should_run.',
  );
}

export function afterGate(gate: GateView): string {
  const next =
    gate.todos.length > 0
      ? 'Next: if you hold that todo, give it back by reporting with no changes. Then should_run.'
      : 'Next: go on without it.';
  return lines(gateLine(gate), gate.state === 'open' && next);
}

export function standing(goal: GoalView): string {
  const { settings, budget, progress } = goal;
  const todos = goal.todos.filter(({ status }) => status !== 'dropped').slice(0, MOST_LISTED);
  return paragraphs(
    statusLine(goal),
    section('Objective', settings.objective),
    facts({
      Project: settings.repo || settings.project,
      'Acceptance checks': settings.checks.join('; '),
      Scope: settings.scope.join(', '),
      Turns: `${budget.turns.used} of ${budget.turns.most}`,
      'Todos done': `${progress.done} of ${progress.of}`,
    }),
    section(
      'Todos',
      columns(todos.map(({ id, status, title, reason }) => [id, status, brief(title), reason])),
    ),
    section('Gates', lines(...goal.gates.slice(0, MOST_LISTED).map(gateLine))),
  );
}
