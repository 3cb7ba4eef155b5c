import { t } from '../i18n/index.ts';
import { fail } from '../problem.ts';
import { clip, clippedLine, fold } from '../text/plain.ts';
import { OBJECTIVE, type Gate, type Goal, type Todo } from './goal.ts';
import type { Condition, TodoDraft } from './proposals.ts';
import type { GoalSettings } from './settings.ts';

const MOST_TODOS = 1000;

export type Standing =
  | { readonly is: 'done' | 'dropped' | 'running' | 'ready' }
  | { readonly is: 'gated'; readonly gate: Gate }
  | { readonly is: 'after'; readonly todo: Todo }
  | { readonly is: 'waiting'; readonly condition: Condition };

export function titleOf({ objective }: GoalSettings): string {
  return clippedLine(objective.split('\n', 1)[0] ?? '', 120);
}

export function todoNamed(goal: Goal, id: string): Todo {
  return (
    goal.todos.find((todo) => todo.id === id) ??
    fail('not-found', t('The goal has no todo named “{{id}}”.', { id }))
  );
}

export function changeTodo(goal: Goal, id: string, change: Partial<Todo>): Goal {
  return { ...goal, todos: goal.todos.map((todo) => (todo.id === id ? { ...todo, ...change } : todo)) };
}

/** By priority, then in the order proposed. The objective is last, since it comes after all others. */
export function openTodos(goal: Goal): Todo[] {
  const rank = ({ id, priority }: Todo): number => (id === OBJECTIVE ? 99 : priority);
  return goal.todos.filter(({ state }) => state === 'open').toSorted((a, b) => rank(a) - rank(b));
}

export function checksOf(goal: Goal, { id, check }: Todo): string[] {
  return id === OBJECTIVE || !check ? goal.settings.checks : [check];
}

export function gateOn(goal: Goal, todo: string): Gate | undefined {
  return goal.gates.find(({ state, todos }) => state === 'open' && todos.includes(todo));
}

export function standingOf(goal: Goal, todo: Todo, now: number): Standing {
  if (todo.state !== 'open') return { is: todo.state };
  if (goal.leases.some((lease) => lease.todo === todo.id)) return { is: 'running' };
  const gate = gateOn(goal, todo.id);
  if (gate) return { is: 'gated', gate };
  const before = goal.todos.find(
    ({ id, state }) =>
      state === 'open' && (todo.id === OBJECTIVE ? id !== OBJECTIVE : todo.after.includes(id)),
  );
  if (before) return { is: 'after', todo: before };
  const condition = todo.waitsFor;
  if (!condition || (condition.kind === 'time' && Date.parse(condition.at) <= now)) return { is: 'ready' };
  return { is: 'waiting', condition };
}

/** Why a todo is blocked, or undefined if it is not. */
export function blockSentence(standing: Standing): string | undefined {
  if (standing.is === 'gated')
    return t('Waiting for your answer: {{question}}', { question: standing.gate.question });
  if (standing.is === 'after') return t('Waiting for the todo “{{title}}”.', { title: standing.todo.title });
  if (standing.is !== 'waiting') return undefined;
  const { condition } = standing;
  if (condition.kind === 'time') return t('Waiting until {{time}}.', { time: condition.at });
  if (condition.kind === 'command')
    return t('Waiting for this command to succeed: {{command}}', { command: clip(condition.command, 200) });
  return condition.change
    ? t('Waiting for {{change}} to be merged.', { change: condition.change })
    : t('Waiting for the goal’s merge request to be merged.');
}

/** Makes room for a new plan. A todo stays if someone holds it, the owner was asked about it, or it is `spared`. */
export function dropOpenTodos(goal: Goal, spared: (todo: Todo) => boolean): Goal {
  const stays = (todo: Todo): boolean =>
    todo.state !== 'open' ||
    todo.id === OBJECTIVE ||
    gateOn(goal, todo.id) !== undefined ||
    goal.leases.some((lease) => lease.todo === todo.id) ||
    spared(todo);
  return { ...goal, todos: goal.todos.map((todo) => (stays(todo) ? todo : { ...todo, state: 'dropped' })) };
}

/**
 * The drafts with ids that the goal does not have yet. One with the title and check of an open todo is that
 * todo, and is left out. Throws unless every one of them can be reached.
 */
export function fitDrafts(goal: Goal, drafts: readonly TodoDraft[]): TodoDraft[] {
  if (goal.todos.length + drafts.length > MOST_TODOS)
    fail('invalid', t('A goal can have at most {{limit}} todos.', { limit: MOST_TODOS }));
  const known = new Set(goal.todos.map(({ id }) => id));
  const taken = new Set(known);
  const names = new Map<string, string>();
  const open = openTodos(goal).filter(({ id }) => id !== OBJECTIVE);
  for (const { id, title, check } of drafts) {
    if (names.has(id)) fail('invalid', t('Two todos are named “{{id}}”.', { id }));
    const twin = open.find((todo) => todo.check === check && fold(todo.title) === fold(title));
    let name = twin?.id ?? id;
    for (let suffix = 2; !twin && taken.has(name); suffix++) name = `${id.slice(0, 42)}-${suffix}`;
    taken.add(name);
    names.set(id, name);
  }
  const resolve = (id: string): string =>
    names.get(id) ??
    (known.has(id) && id !== OBJECTIVE
      ? id
      : fail('invalid', t('No todo can come after “{{id}}”.', { id }), {
          fix: t('Name a todo of the plan, or one that the goal has.'),
        }));
  const fitted = drafts
    .map((draft) => ({ ...draft, id: resolve(draft.id), after: draft.after.map(resolve) }))
    .filter(({ id }) => !known.has(id));
  refuseCircles(fitted);
  return fitted;
}

function refuseCircles(drafts: readonly TodoDraft[]): void {
  for (let left = drafts; left.length > 0;) {
    const ids = new Set(left.map(({ id }) => id));
    const blocked = left.filter(({ after }) => after.some((id) => ids.has(id)));
    if (blocked.length === left.length)
      fail('invalid', t('These todos wait for each other: {{ids}}.', { ids: [...ids].join(', ') }));
    left = blocked;
  }
}
