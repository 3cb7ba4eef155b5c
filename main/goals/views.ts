import { join } from 'node:path';
import type { GoalStatus, GoalSummary, GoalView, TodoView } from '../../core/api/goals.ts';
import { budgetOf } from '../../core/goals/budget.ts';
import { decide, paused, type Asker } from '../../core/goals/decide.ts';
import { openGates } from '../../core/goals/gates.ts';
import {
  hasEnded,
  loopIdOf,
  OBJECTIVE,
  type Decision,
  type Goal,
  type Moment,
  type Todo,
} from '../../core/goals/goal.ts';
import { wayOf } from '../../core/goals/settings.ts';
import { blockSentence, openTodos, standingOf, titleOf } from '../../core/goals/todos.ts';
import { nextMidnight } from '../../core/schedule.ts';
import { today } from '../agents/usage.ts';
import type { Context } from '../context.ts';
import type { Run } from '../ledger/runs.ts';
import { progressPath } from '../runs/progress.ts';
import { effectViews } from '../runs/views.ts';
import { isPaused } from '../scheduler/pause.ts';
import { gateView } from './cards.ts';

const ENTRIES_SHOWN = 200;

const STATUSES: Readonly<Record<Decision['answer'], GoalStatus>> = {
  run: 'ready',
  ask: 'asking',
  wait: 'waiting',
  'over-budget': 'over-budget',
  stuck: 'stuck',
  done: 'done',
  cancelled: 'cancelled',
};

export function momentOf(context: Context): Moment {
  const { clock } = context;
  const now = clock.now();
  return {
    now,
    day: today(context),
    get dayEndsAt() {
      return nextMidnight(clock.timeZone(), now);
    },
  };
}

/** A pause of all of Loop X holds for a goal too, unless the owner asks for a turn. */
export function decisionFor(context: Context, goal: Goal, asker: Asker): Decision {
  const isHeld = asker !== 'owner' && !hasEnded(goal) && isPaused(context, loopIdOf(goal.id));
  return isHeld ? paused() : decide(goal, momentOf(context), asker);
}

export function openRunOf({ ledger }: Context, goal: Goal): Run | undefined {
  return ledger.runs.open(loopIdOf(goal.id))[0];
}

export function goalFolder({ platform }: Context, id: string): string {
  return join(platform.dataFolder, 'goals', id);
}

export function goalSummary(context: Context, goal: Goal): GoalSummary {
  const moment = momentOf(context);
  const run = hasEnded(goal) ? undefined : openRunOf(context, goal);
  const [top] = openTodos(goal);
  const counted = goal.todos.filter(({ state }) => state !== 'dropped');
  return {
    id: goal.id,
    loop: loopIdOf(goal.id),
    title: titleOf(goal.settings),
    way: wayOf(goal.settings),
    ...statusOf(goal, decisionFor(context, goal, 'schedule'), run),
    turns: goal.spent.turns,
    budget: budgetOf(goal, moment),
    progress: { done: counted.filter(({ state }) => state === 'done').length, of: counted.length },
    openGates: openGates(goal).length,
    top: top && todoView(goal, top, moment.now),
    run: run?.id,
    createdAt: goal.createdAt,
  };
}

export function goalView(context: Context, goal: Goal, entries = ENTRIES_SHOWN): GoalView {
  const { ledger, clock } = context;
  const { settings, branch, head, deadEnds, directions, ending } = goal;
  const todos = [...openTodos(goal), ...goal.todos.filter(({ state }) => state !== 'open')];
  const gates = [...openGates(goal), ...goal.gates.filter(({ state }) => state !== 'open').toReversed()];
  return {
    ...goalSummary(context, goal),
    settings,
    decision: decisionFor(context, goal, 'schedule'),
    branch,
    head,
    todos: todos.map((todo) => todoView(goal, todo, clock.now())),
    gates: gates.map((gate) => gateView(goal, gate)),
    deadEnds,
    directions,
    timeline: ledger.goals.entries(goal.id, entries),
    result: ending && {
      effects: effectViews(ledger, ledger.items.get(ending.run, ending.item)?.batch),
      folder: goal.account ? undefined : join(goalFolder(context, goal.id), 'result'),
    },
    progressPath: progressPath(context, loopIdOf(goal.id)),
  };
}

function statusOf(
  goal: Goal,
  decision: Decision,
  run: Run | undefined,
): Pick<GoalSummary, 'status' | 'reason'> {
  const { answer, reason, waitsFor } = decision;
  if (waitsFor === 'resume') return { status: 'paused', reason };
  if (run && run.status !== 'running') return { status: 'waiting', reason: run.reason };
  const isAtWork = goal.leases.length > 0 || (run !== undefined && !goal.run?.tookTurn);
  return {
    status: isAtWork && (answer === 'run' || answer === 'wait') ? 'running' : STATUSES[answer],
    reason,
  };
}

function todoView(goal: Goal, todo: Todo, now: number): TodoView {
  const standing = standingOf(goal, todo, now);
  const lease = goal.leases.find((held) => held.todo === todo.id);
  const others = (): string[] =>
    goal.todos.filter(({ id, state }) => id !== OBJECTIVE && state !== 'dropped').map(({ id }) => id);
  return {
    ...todo,
    after: todo.id === OBJECTIVE ? others() : todo.after,
    status: standing.is,
    reason: blockSentence(standing),
    lease: lease && { fence: lease.fence, run: lease.run, client: lease.client, until: lease.until },
  };
}
