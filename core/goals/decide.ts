import { instant, MINUTE } from '../basics.ts';
import { t } from '../i18n/index.ts';
import { budgetOf, costsATurn, exhausted, turnsLeft } from './budget.ts';
import { openGates } from './gates.ts';
import { OBJECTIVE, type Decision, type Goal, type Moment, type Todo } from './goal.ts';
import { grantedEffects } from './grants.ts';
import { awaitsVerifying } from './leases.ts';
import { wayOf } from './settings.ts';
import { blockSentence, gateOn, openTodos, standingOf, todoNamed } from './todos.ts';

export const LOOK_EVERY = 15 * MINUTE;

/** `owner` is Loop X at the owner's word, which needs no rest between turns. Nor does a `client`. */
export type Asker = 'schedule' | 'owner' | 'client';

type Steps = Decision['steps'];

/** Whether a goal has anything to do now, and if not, why. Whether a run may start is still for admission. */
export function decide(goal: Goal, moment: Moment, asker: Asker): Decision {
  if (goal.phase === 'done') return say('done', t('The acceptance checks passed.'));
  if (goal.phase === 'cancelled') return say('cancelled', t('You cancelled it.'));
  if (goal.phase === 'paused') return paused();
  const stuck = openGates(goal).find(({ kind }) => kind === 'stuck');
  if (stuck) return say('stuck', stuck.question);

  const free = freeStep(goal, moment);
  if (free && asker !== 'client') return free;
  const overBudget = budgetDecision(goal, moment);
  const isAccepting = free?.steps[0]?.step === 'accept';
  if (overBudget && !isAccepting) return overBudget;

  const steps = isAccepting ? [] : paidSteps(goal, moment);
  const [first] = steps;
  if (!first) return isAccepting ? wait('todo', free.reason) : whyIdle(goal, moment);
  if (asker !== 'client' && wayOf(goal.settings) === 'native')
    return wait('client', t('Waiting for one of your tools to take a turn.'));
  if (asker === 'schedule' && Date.parse(goal.restsUntil) > moment.now)
    return wait('time', t('Resting before the next turn.'), Date.parse(goal.restsUntil));
  const title = todoNamed(goal, first.todo).title;
  const reason = first.step === 'plan' ? planReason(goal) : t('“{{title}}” is next.', { title });
  return { answer: 'run', reason, steps };
}

export function paused(): Decision {
  return wait('resume', t('Paused. It goes on when you resume.'));
}

/** The next time at which the clock alone can change the decision. */
export function nextChange(goal: Goal, moment: Moment): number {
  const times = [
    Date.parse(goal.restsUntil),
    goal.settings.hoursADay ? moment.dayEndsAt : Infinity,
    ...goal.leases.map(({ until }) => Date.parse(until)),
    ...openTodos(goal).map(dueAt),
  ];
  return Math.min(...times.filter((time) => time > moment.now));
}

/** What Loop X does for itself, with no agent's turn. None of it waits for a rest or for budget. */
function freeStep(goal: Goal, moment: Moment): Decision | undefined {
  const run = (step: Steps[number], reason: string): Decision => ({ answer: 'run', reason, steps: [step] });
  const handed = goal.leases.find(awaitsVerifying);
  if (handed) {
    const { title } = todoNamed(goal, handed.todo);
    return run({ step: handed.step, todo: handed.todo }, t('“{{title}}” awaits verification.', { title }));
  }
  const objective = standingOf(goal, todoNamed(goal, OBJECTIVE), moment.now);
  if (goal.head && goal.head !== goal.rejectedHead && objective.is === 'ready' && !isPlanDue(goal))
    return run({ step: 'accept', todo: OBJECTIVE }, t('No todo is left, so the acceptance checks are next.'));
  if (
    goal.head &&
    goal.head !== goal.publishedHead &&
    objective.is !== 'running' &&
    grantedEffects(goal).length > 0
  )
    return run({ step: 'publish', todo: OBJECTIVE }, t('You allowed the work so far to be published.'));

  for (const todo of openTodos(goal)) {
    const standing = standingOf(goal, todo, moment.now);
    if (standing.is !== 'waiting' || standing.condition.kind === 'time') continue;
    if (dueAt(todo) <= moment.now)
      return run(
        { step: 'look', todo: todo.id },
        t('Looking whether “{{title}}” can start.', { title: todo.title }),
      );
  }
  return undefined;
}

function budgetDecision(goal: Goal, moment: Moment): Decision | undefined {
  const budget = budgetOf(goal, moment);
  const [part] = exhausted(budget);
  // A turn that is under way may still finish the goal.
  if (!part || goal.leases.length > 0) return undefined;
  if (part === 'hoursToday')
    return { ...say('over-budget', t('It has used its hours for today.')), until: instant(moment.dayEndsAt) };
  const limit = budget[part].most ?? 0;
  return say(
    'over-budget',
    part === 'turns'
      ? t('It has used all of its turns ({{limit}}).', { limit })
      : t('It has used all of its tokens ({{limit}}).', { limit }),
  );
}

function paidSteps(goal: Goal, moment: Moment): Steps {
  const room = Math.min(
    turnsLeft(goal, moment),
    goal.settings.parallel - goal.leases.filter(costsATurn).length,
  );
  if (room <= 0 || exhausted(budgetOf(goal, moment)).length > 0) return [];
  if (isPlanDue(goal))
    return goal.leases.length > 0 || gateOn(goal, OBJECTIVE) ? [] : [{ step: 'plan', todo: OBJECTIVE }];
  if (goal.leases.some(({ step }) => step === 'plan')) return [];
  return readyTodos(goal, moment.now)
    .slice(0, room)
    .map(({ id }) => ({ step: 'work', todo: id }));
}

export function readyTodos(goal: Goal, now: number): Todo[] {
  return openTodos(goal).filter((todo) => standingOf(goal, todo, now).is === 'ready');
}

/** A black box cannot be asked for a plan, so its packet demands another approach instead. */
export function isPlanDue({ needsPlan, settings }: Goal): boolean {
  return needsPlan && wayOf(settings) !== 'runner';
}

function planReason({ stalls }: Goal): string {
  return stalls > 0 ? t('Turns are failing, so a new plan is next.') : t('A plan is next.');
}

function whyIdle(goal: Goal, { now }: Moment): Decision {
  const [held] = goal.leases;
  if (held) return wait('todo', t('“{{title}}” is under way.', { title: todoNamed(goal, held.todo).title }));
  const todos = isPlanDue(goal) ? [todoNamed(goal, OBJECTIVE)] : openTodos(goal);
  const blocked = todos.map((todo) => ({ todo, standing: standingOf(goal, todo, now) }));
  const gated = blocked.find(({ standing }) => standing.is === 'gated');
  if (gated) return say('ask', blockSentence(gated.standing) ?? '');
  const [soonest] = blocked
    .filter(({ standing }) => standing.is === 'waiting')
    .toSorted((a, b) => dueAt(a.todo) - dueAt(b.todo));
  if (!soonest?.todo.waitsFor) return say('stuck', t('No todo can start.'));
  const until = Math.max(now, dueAt(soonest.todo));
  return wait(soonest.todo.waitsFor.kind, blockSentence(soonest.standing) ?? '', until);
}

/** When a todo's condition is met, or is next looked at. */
function dueAt({ waitsFor, lookedAt }: Todo): number {
  if (waitsFor?.kind === 'time') return Date.parse(waitsFor.at);
  return waitsFor && lookedAt ? Date.parse(lookedAt) + LOOK_EVERY : 0;
}

function say(answer: Decision['answer'], reason: string): Decision {
  return { answer, reason, steps: [] };
}

function wait(waitsFor: Decision['waitsFor'], reason: string, until?: number): Decision {
  return { ...say('wait', reason), waitsFor, until: until === undefined ? undefined : instant(until) };
}
