import { instant } from '../basics.ts';
import { t } from '../i18n/index.ts';
import { raiseGate } from './gates.ts';
import type { Goal } from './goal.ts';
import type { StepResult } from './steps.ts';
import { changeTodo, todoNamed } from './todos.ts';

type Looked = Extract<StepResult, { did: 'look' }>;

/** The goal after a look at what a todo waits for. A wait that cannot end by itself becomes a gate. */
export function afterLook(goal: Goal, todo: string, { isMet, moved, merge }: Looked, now: number): Goal {
  const over = changeTodo(goal, todo, { waitsFor: undefined, lookedAt: undefined });
  if (isMet) return moved ? movedOn(over, moved) : over;

  const waiting = changeTodo(goal, todo, { lookedAt: instant(now) });
  const { title, waitsFor } = todoNamed(goal, todo);
  const asking = { askedBy: 'loopx' as const, todos: [todo] };
  const isOursToOpen = merge === 'unopened' && waitsFor?.kind === 'merge' && !waitsFor.change;
  // In a repository on this Mac, a branch that is pushed can be merged.
  const publishing = goal.gates.findLast(
    ({ scope, state }) =>
      state !== 'withdrawn' &&
      scope?.kind === 'effect' &&
      (scope.effect === 'change.open' || goal.settings.repo !== ''),
  );
  if (isOursToOpen && !publishing) {
    const question = t('“{{title}}” waits for the goal’s merge request, which is not open yet.', { title });
    const scope = { kind: 'effect', effect: 'change.open' } as const;
    return raiseGate(waiting, { ...asking, question, options: [], scope }, now).goal;
  }
  const isRefused = publishing?.answer?.choice === 'deny' || publishing?.state === 'revoked';
  if (merge !== 'never' && !(isOursToOpen && isRefused)) return waiting;
  const question = t(
    '“{{title}}” waits for a merge request that was closed, or that Loop X cannot find or open. What should it do?',
    { title },
  );
  return raiseGate(over, { ...asking, question, options: [t('Go on without the merge')] }, now).goal;
}

function movedOn(goal: Goal, { base, head }: NonNullable<Looked['moved']>): Goal {
  // The merged work is out already, so the merge itself is nothing new to publish.
  const publishedHead = goal.publishedHead === goal.head ? head : goal.publishedHead;
  return goal.origin ? { ...goal, origin: { ...goal.origin, base }, head, publishedHead } : goal;
}
