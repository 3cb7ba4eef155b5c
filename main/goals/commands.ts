import { rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { GateView, TurnResult } from '../../core/api/goals.ts';
import { redirect } from '../../core/goals/course.ts';
import type { Asker } from '../../core/goals/decide.ts';
import { answerGate, freshStart, gateNamed, revokeGate } from '../../core/goals/gates.ts';
import { hasEnded, loopIdOf, type Goal } from '../../core/goals/goal.ts';
import { t } from '../../core/i18n/index.ts';
import { fail } from '../../core/problem.ts';
import { redact } from '../../core/text/secrets.ts';
import { clearAlerts } from '../alerts.ts';
import type { Context } from '../context.ts';
import type { Run } from '../ledger/runs.ts';
import { awaitRun, stopRun } from '../runs/commands.ts';
import { progressPath } from '../runs/progress.ts';
import { changeRun } from '../runs/record.ts';
import { runDetail } from '../runs/views.ts';
import { isPaused } from '../scheduler/pause.ts';
import { gateView } from './cards.ts';
import { noteEndedRun, startRunFor } from './schedule.ts';
import { goalNamed, saveGoal } from './store.ts';
import { decisionFor, goalFolder, goalSummary, openRunOf } from './views.ts';

// What only the owner can do to a goal.

export function activeGoal(context: Context, id: string): Goal {
  const goal = goalNamed(context, id);
  return hasEnded(goal) ? fail('conflict', t('That goal has ended.')) : goal;
}

/** The next turn without its rest. A run that the goal has already goes ahead in place of a second. */
export function requestTurn(
  context: Context,
  id: string,
  asker: Exclude<Asker, 'schedule'>,
): Run | undefined {
  let goal = noteEndedRun(context, goalNamed(context, id));
  // Someone is at this Mac, whatever its last power event said.
  context.live.power = { asleep: false };
  const open = openRunOf(context, goal);
  if (open && asker === 'client') return open;
  if (open) {
    context.wake();
    return changeRun(context, open.id, {
      byHand: true,
      despitePause: isPaused(context, open.loop),
      ...(open.status === 'waiting' && { status: 'queued', retryAt: undefined, waitingUntil: undefined }),
    });
  }
  // Nor does the owner wait for the next look at what a todo waits for.
  if (asker === 'owner')
    goal = { ...goal, todos: goal.todos.map((todo) => ({ ...todo, lookedAt: undefined })) };
  const decision = decisionFor(context, goal, 'owner');
  return decision.answer === 'run' ? startRunFor(context, goal, decision, asker) : undefined;
}

/** Retry, on a goal's run in Activity. It also answers the question that a failed run has raised. */
export function retryTurn(context: Context, id: string): Run {
  saveGoal(context, freshStart(noteEndedRun(context, activeGoal(context, id))));
  return (
    requestTurn(context, id, 'owner') ?? fail('conflict', goalSummary(context, goalNamed(context, id)).reason)
  );
}

export async function takeTurn(context: Context, id: string, wait: boolean): Promise<TurnResult> {
  const run = requestTurn(context, id, 'owner');
  return turnResult(context, id, run && wait ? await awaitRun(context, run.id) : run);
}

function turnResult(context: Context, id: string, run: Run | undefined): TurnResult {
  const { ledger } = context;
  const goal = noteEndedRun(context, goalNamed(context, id));
  const results = ledger.goals
    .entries(id, 200)
    .filter((entry) => entry.kind === 'result' && run && entry.run === run.id);
  return { ...goalSummary(context, goal), turn: run && runDetail(ledger, run), results };
}

/** From the window, the command or chat alike. The first answer wins, and any other is a `conflict`. */
export function answer(
  context: Context,
  id: string,
  gate: string,
  said: { choice: string; note?: string },
): GateView {
  const mask = (text = ''): string => redact(text, context.vault.known());
  const words = { choice: mask(said.choice), note: mask(said.note) };
  const goal = saveGoal(context, answerGate(goalNamed(context, id), gate, words, context.clock.now()));
  if (goal.phase === 'cancelled') void stopRunsOf(context, goal, t('You cancelled the goal.'));
  return gateView(goal, gateNamed(goal, gate));
}

/** Review's two buttons. Approving picks the first option, which for a scope is the narrowest. */
export function decideGate(context: Context, gate: GateView, approves: boolean): string {
  const refusal = { scope: 'deny', stuck: 'cancel', question: t('No. Find another way.') }[gate.kind];
  const choice = approves ? (gate.options[0]?.label ?? t('Yes.')) : refusal;
  return t('You answered “{{answer}}”.', {
    answer: answer(context, gate.goal, gate.id, { choice }).answer?.label ?? choice,
  });
}

/** A path is refused from this instant. A sandbox cannot be narrowed, so a turn that has the host is cut off. */
export async function revoke(context: Context, id: string, gateId: string): Promise<GateView> {
  const goal = saveGoal(context, revokeGate(goalNamed(context, id), gateId));
  const gate = gateNamed(goal, gateId);
  if (gate.scope?.kind === 'host' && goal.leases.some(({ run }) => run !== undefined)) {
    await stopRunsOf(context, goal, t('Stopped, because you revoked a host.'));
    if (goal.phase === 'active' && noteEndedRun(context, goalNamed(context, id)).phase === 'paused')
      resume(context, id);
  }
  return gateView(goal, gate);
}

export async function pause(context: Context, id: string): Promise<void> {
  const goal = activeGoal(context, id);
  if (goal.phase === 'paused') return;
  saveGoal(context, { ...goal, phase: 'paused' }, { kind: 'note', text: t('You paused it.') });
  if (openRunOf(context, goal)?.status !== 'running') await stopRunsOf(context, goal, t('You paused it.'));
}

export function resume(context: Context, id: string): void {
  const goal = noteEndedRun(context, activeGoal(context, id));
  if (goal.phase === 'paused')
    saveGoal(context, { ...goal, phase: 'active' }, { kind: 'note', text: t('You resumed it.') });
}

export function redirectGoal(context: Context, id: string, words: string): void {
  const text = redact(words, context.vault.known());
  saveGoal(context, redirect(activeGoal(context, id), text), {
    kind: 'note',
    text: t('You said: {{text}}', { text }),
  });
}

export async function cancel(context: Context, id: string): Promise<void> {
  const goal = activeGoal(context, id);
  saveGoal(context, { ...goal, phase: 'cancelled' }, { kind: 'note', text: t('You cancelled it.') });
  await stopRunsOf(context, goal, t('You cancelled the goal.'));
  clearAlerts(context, ({ loop }) => loop === loopIdOf(id));
}

export async function remove(context: Context, id: string): Promise<void> {
  const goal = goalNamed(context, id);
  if (!hasEnded(goal) || openRunOf(context, goal))
    fail('conflict', t('That goal has not ended.'), { fix: t('Cancel it first.') });
  context.ledger.goals.remove(id);
  context.changes.announce('goals');
  for (const folder of [goalFolder(context, id), dirname(progressPath(context, loopIdOf(id)))])
    await rm(folder, { recursive: true, force: true });
}

async function stopRunsOf(context: Context, goal: Goal, reason: string): Promise<void> {
  for (const run of context.ledger.runs.open(loopIdOf(goal.id))) await stopRun(context, run.id, reason);
}
