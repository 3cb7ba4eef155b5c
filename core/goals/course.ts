import { instant, MINUTE } from '../basics.ts';
import { t } from '../i18n/index.ts';
import { clip } from '../text/plain.ts';
import { budgetOf, exhausted } from './budget.ts';
import { decide } from './decide.ts';
import { freshStart, raiseGate, raiseStuck, withdrawGates } from './gates.ts';
import {
  hasEnded,
  OBJECTIVE,
  type DeadEnd,
  type Gate,
  type Goal,
  type Lease,
  type Moment,
  type Todo,
} from './goal.ts';
import { describeScope, useGrants } from './grants.ts';
import { awaitsVerifying, hasExpired, release, renew, RUN_LEASE, setAside } from './leases.ts';
import { TodoDraft } from './proposals.ts';
import { wayOf } from './settings.ts';
import { dropOpenTodos, fitDrafts, standingOf, titleOf, todoNamed } from './todos.ts';

// What keeps a goal on course, whoever takes its turns.

export const STALLS_BEFORE_REPLAN = 2;
export const STALLS_BEFORE_ASKING = 3;
const MOST_DEAD_ENDS = 500;
const MOST_DIRECTIONS = 50;

export function newGoal(own: Pick<Goal, 'id' | 'settings' | 'account' | 'branch'>, moment: Moment): Goal {
  const { needs: _, ...objective } = TodoDraft.parse({
    id: OBJECTIVE,
    title: titleOf(own.settings) || own.id,
  });
  const goal: Goal = {
    ...own,
    createdAt: instant(moment.now),
    phase: 'active',
    todos: [{ ...objective, state: 'open', attempts: 0 }],
    leases: [],
    fence: 0,
    gates: [],
    deadEnds: [],
    directions: [],
    spent: { turns: 0, tokens: 0, day: moment.day, msThatDay: 0 },
    stalls: 0,
    needsPlan: wayOf(own.settings) === 'wrapped',
    restsUntil: instant(moment.now),
  };
  return rest(goal, moment);
}

export function rest(goal: Goal, { now }: Moment): Goal {
  return { ...goal, restsUntil: instant(now + goal.settings.restMinutes * MINUTE) };
}

/** Adds todos, each behind a gate for whatever it needs and does not have. Throws if they cannot be worked. */
export function addTodos(goal: Goal, drafts: readonly TodoDraft[], now: number): Goal {
  let next = goal;
  for (const { needs, ...draft } of fitDrafts(goal, drafts)) {
    next = { ...next, todos: [...next.todos, { ...draft, state: 'open', attempts: 0 }] };
    for (const scope of needs) {
      if (scope.kind === 'host' && goal.settings.hosts.includes(scope.host)) continue;
      const question = t('The plan asks for this: {{request}}', { request: describeScope(scope) });
      next = raiseGate(next, { question, options: [], scope, askedBy: 'agent', todos: [draft.id] }, now).goal;
    }
  }
  return next;
}

/** A plan is no progress, so the count of turns without any goes on. */
export function replan(goal: Goal, drafts: readonly TodoDraft[], now: number): Goal {
  // A todo that is only waiting had no part in the failures that force a plan, so they do not sweep it away.
  const spared = (todo: Todo): boolean =>
    goal.stalls >= STALLS_BEFORE_REPLAN && standingOf(goal, todo, now).is === 'waiting';
  return { ...addTodos(dropOpenTodos(goal, spared), drafts, now), needsPlan: false };
}

export function redirect(goal: Goal, text: string): Goal {
  const directions = [...goal.directions, text].slice(-MOST_DIRECTIONS);
  return { ...freshStart(goal), directions, needsPlan: true };
}

export function addDeadEnd(goal: Goal, deadEnd: DeadEnd): Goal {
  const kept = { ...deadEnd, approach: clip(deadEnd.approach, 400), why: clip(deadEnd.why, 600) };
  return { ...goal, deadEnds: [...goal.deadEnds, kept].slice(-MOST_DEAD_ENDS) };
}

/** Counts a turn that brought no verified work. */
export function stall(goal: Goal, why: string, now: number): Goal {
  const stalls = goal.stalls + 1;
  const stalled = { ...goal, stalls, needsPlan: goal.needsPlan || stalls === STALLS_BEFORE_REPLAN };
  if (stalls < STALLS_BEFORE_ASKING) return stalled;
  return raiseStuck(
    stalled,
    t('Three turns in a row made no progress. {{why}}', { why: clip(why, 300) }),
    now,
  );
}

/**
 * Brings the leases up to now. A living run's is renewed. Any other that is over is charged for, and
 * returned among `lapsed`, unless its work was handed in: that waits for the next run.
 */
export function lapse(
  goal: Goal,
  moment: Moment,
  isAlive: (run: string) => boolean,
): { goal: Goal; lapsed: Lease[] } {
  const lapsed: Lease[] = [];
  let next = goal;
  for (const held of goal.leases) {
    if (hasEnded(goal)) {
      next = release(next, held, moment);
    } else if (held.run !== undefined && isAlive(held.run)) {
      if (Date.parse(held.until) - moment.now <= RUN_LEASE / 2) next = renew(next, held, moment.now);
      continue;
    } else if (held.run !== undefined && held.handIn) {
      next = setAside(next, held, moment);
      continue;
    } else if (held.run !== undefined) {
      next = release(next, held, moment);
    } else if (!awaitsVerifying(held) && hasExpired(held, moment.now)) {
      next = useGrants(release(next, held, moment), held.todo);
      next = stall(next, t('The lease expired with no report.'), moment.now);
    } else {
      continue;
    }
    lapsed.push(held);
  }
  return { goal: next, lapsed };
}

/** Withdraws the questions that no longer matter, and asks for more budget once it is all spent. */
export function tendGates(goal: Goal, moment: Moment): Goal {
  const spent = exhausted(budgetOf(goal, moment)).filter((part) => part !== 'hoursToday');
  const isMoot = ({ todos, askedBy, scope }: Gate): boolean =>
    hasEnded(goal) ||
    (todos.length > 0 && todos.every((id) => todoNamed(goal, id).state !== 'open')) ||
    (askedBy === 'loopx' && scope?.kind === 'budget' && spent.length === 0);
  const tended = withdrawGates(goal, isMoot);
  if (spent.length === 0) return tended;
  const { answer, reason } = decide(tended, moment, 'schedule');
  if (answer !== 'over-budget') return tended;
  const { maxTurns, maxTokens = 0 } = goal.settings;
  const scope = {
    kind: 'budget' as const,
    turns: spent.includes('turns') ? Math.ceil(maxTurns / 2) : 0,
    tokens: spent.includes('tokens') ? Math.ceil(maxTokens / 2) : 0,
  };
  const question = t('{{reason}} May it have more?', { reason });
  return raiseGate(tended, { question, options: [], scope, askedBy: 'loopx', todos: [] }, moment.now).goal;
}
