import type { GoalEntry } from '../../core/api/goals.ts';
import { instant } from '../../core/basics.ts';
import { lapse, tendGates } from '../../core/goals/course.ts';
import { Goal, hasEnded } from '../../core/goals/goal.ts';
import { t } from '../../core/i18n/index.ts';
import { fail } from '../../core/problem.ts';
import type { Context } from '../context.ts';
import { showGates } from './cards.ts';
import { writeGoalProgress } from './progress.ts';
import { momentOf } from './views.ts';

export type Entry = Omit<GoalEntry, 'seq' | 'at'>;

/** The goal as it stands at this instant, its leases included. Every change starts from here. */
export function goalNamed(context: Context, id: string): Goal {
  const stored =
    context.ledger.goals.get(id) ??
    fail('not-found', t('There is no goal named “{{id}}”.', { id }), {
      fix: t('Check the id against the list of goals.'),
    });
  return upToNow(context, stored);
}

export function upToNow(context: Context, stored: Goal): Goal {
  const isAlive = (run: string): boolean => context.ledger.runs.get(run)?.status === 'running';
  const { goal, lapsed } = lapse(stored, momentOf(context), isAlive);
  if (goal === stored) return goal;
  const entries = lapsed.map(({ todo, step, fence, run }): Entry => ({
    kind: 'result',
    todo,
    step,
    fence,
    run,
    ...(run === undefined && !hasEnded(goal)
      ? { verdict: 'expired', text: t('The lease expired with no report.') }
      : { verdict: 'interrupted', text: t('The step was cut off.') }),
  }));
  return saveGoal(context, goal, ...entries);
}

/** Commits a goal together with its timeline, the cards of its gates and the messages about them. */
export function saveGoal(context: Context, changed: Goal, ...entries: Entry[]): Goal {
  const { ledger, clock, changes } = context;
  const goal = ledger.transaction(() => {
    const before = ledger.goals.get(changed.id);
    const after = ledger.goals.put(tendGates(Goal.parse(changed), momentOf(context)));
    for (const entry of [...entries, ...showGates(context, before, after)])
      ledger.goals.addEntry(after.id, { ...entry, at: instant(clock.now()) });
    return after;
  });
  writeGoalProgress(context, goal);
  changes.announce('goals');
  context.wake();
  return goal;
}
