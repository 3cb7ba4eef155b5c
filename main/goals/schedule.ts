import { nextChange, type Asker } from '../../core/goals/decide.ts';
import { raiseStuck } from '../../core/goals/gates.ts';
import { rest } from '../../core/goals/course.ts';
import { loopIdOf, type Decision, type Goal } from '../../core/goals/goal.ts';
import { loopFor } from '../../core/goals/manifest.ts';
import { t } from '../../core/i18n/index.ts';
import { describeProblem } from '../../core/problem.ts';
import { hasEnded } from '../../core/runs.ts';
import type { Context } from '../context.ts';
import type { Run } from '../ledger/runs.ts';
import { createRun } from '../runs/record.ts';
import { isPaused } from '../scheduler/pause.ts';
import { saveGoal, upToNow } from './store.ts';
import { decisionFor, momentOf, openRunOf } from './views.ts';

/** Gives a run to each goal whose decision is to run. Returns when a decision can next change by itself. */
export function advanceGoals(context: Context): number {
  let next = Infinity;
  for (const stored of context.ledger.goals.unfinished()) {
    const goal = noteEndedRun(context, upToNow(context, stored));
    if (!openRunOf(context, goal)) {
      const decision = decisionFor(context, goal, 'schedule');
      if (decision.answer === 'run') startRunFor(context, goal, decision, 'schedule');
      else noteDecision(context, goal, decision);
    }
    next = Math.min(next, nextChange(goal, momentOf(context)));
  }
  return next;
}

export function startRunFor(context: Context, goal: Goal, { reason }: Decision, asker: Asker): Run {
  const loop = loopFor(goal);
  const byHand = asker !== 'schedule';
  return context.ledger.transaction(() => {
    const run = createRun(context, loop, {
      ownLoop: loop,
      trigger: byHand ? 'manual' : 'schedule',
      byHand,
      despitePause: asker === 'owner' && isPaused(context, loopIdOf(goal.id)),
      reason,
    });
    saveGoal(context, { ...goal, run: { id: run.id, tookTurn: asker === 'client' } });
    return run;
  });
}

/** A run that failed would fail again, so the owner is asked. One that the owner stopped pauses its goal. */
export function noteEndedRun(context: Context, goal: Goal): Goal {
  if (!goal.run) return goal;
  const run = context.ledger.runs.get(goal.run.id);
  if (run && !hasEnded(run.status)) return goal;
  const moment = momentOf(context);
  const noted = { ...goal, run: undefined };
  if (run?.status === 'failed' && run.problem)
    return saveGoal(context, raiseStuck(noted, describeProblem(run.problem), moment.now));
  if (run?.status !== 'stopped' || goal.phase !== 'active') return saveGoal(context, noted);
  const text = t('Paused, because you stopped its run.');
  return saveGoal(context, { ...rest(noted, moment), phase: 'paused' }, { kind: 'note', text, run: run.id });
}

/** Each new reason not to run goes on the timeline once. A rest between turns is no news. */
function noteDecision(context: Context, goal: Goal, { answer, reason, waitsFor, until }: Decision): void {
  const isSaidElsewhere = answer !== 'wait' && answer !== 'ask' && answer !== 'over-budget';
  if (isSaidElsewhere || waitsFor === 'todo' || waitsFor === 'resume' || until === goal.restsUntil) return;
  const [last] = context.ledger.goals.entries(goal.id, 1);
  if (last?.kind !== 'decision' || last.text !== reason)
    saveGoal(context, goal, { kind: 'decision', text: reason });
}
