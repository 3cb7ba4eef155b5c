import picomatch from 'picomatch';
import { z } from 'zod';
import { t } from '../i18n/index.ts';
import type { Gate, Goal } from './goal.ts';
import type { Scope } from './proposals.ts';

/** Stands in `usedBy` for a publication, which is no todo's. No todo can have this id. */
export const PUBLICATION = '(publish)';

/** What one todo's turn may do. */
export const Reach = z.object({
  /** The owner's write scope. Empty for the whole project. */
  scope: z.array(z.string()),
  /** What gates have added to it. */
  paths: z.array(z.string()),
  hosts: z.array(z.string()),
});
export type Reach = z.infer<typeof Reach>;

/** A path that a change writes, and why it is not an ordinary one, if it is not. */
export const Touch = z.object({ path: z.string(), guard: z.string().optional() });
export type Touch = z.infer<typeof Touch>;

export function isApproved({ kind, state, answer }: Gate): boolean {
  return kind === 'scope' && state === 'answered' && answer?.choice !== 'deny';
}

/** A grant for once gives one turn to each todo that asked, or to the first that comes if none did. */
export function grantsTo(gate: Gate, user: string): boolean {
  if (!isApproved(gate)) return false;
  if (gate.answer?.choice === 'always' || gate.scope?.kind === 'budget') return true;
  if (gate.scope?.kind === 'effect' || gate.todos.length === 0) return gate.usedBy.length === 0;
  return gate.todos.includes(user) && !gate.usedBy.includes(user);
}

export function isInForce(gate: Gate): boolean {
  return [...gate.todos, PUBLICATION].some((user) => grantsTo(gate, user));
}

export function grantedScopes(goal: Goal, user: string): Scope[] {
  return goal.gates.flatMap((gate) => (gate.scope && grantsTo(gate, user) ? [gate.scope] : []));
}

export function useGrants(goal: Goal, user: string): Goal {
  const kinds: readonly string[] = user === PUBLICATION ? ['effect'] : ['path', 'host'];
  const isUsed = (gate: Gate): boolean =>
    gate.answer?.choice === 'once' && kinds.includes(gate.scope?.kind ?? '') && grantsTo(gate, user);
  return {
    ...goal,
    gates: goal.gates.map((gate) => (isUsed(gate) ? { ...gate, usedBy: [...gate.usedBy, user] } : gate)),
  };
}

export function reachOf(goal: Goal, todo: string): Reach {
  const scopes = grantedScopes(goal, todo);
  return {
    scope: goal.settings.scope,
    paths: scopes.flatMap((scope) => (scope.kind === 'path' ? [scope.path] : [])),
    hosts: scopes.flatMap((scope) => (scope.kind === 'host' ? [scope.host] : [])),
  };
}

export function grantedEffects(goal: Goal): ('branch.push' | 'change.open')[] {
  return grantedScopes(goal, PUBLICATION).flatMap((scope) => (scope.kind === 'effect' ? [scope.effect] : []));
}

/**
 * What a change may not write, each with the reason. A guarded file, such as a check's own script, opens
 * only to a gate with its exact name, so that no scope and no folder gives the checks away unseen.
 */
export function trespasses(touches: readonly Touch[], { scope, paths }: Reach): Required<Touch>[] {
  const named = [...scope, ...paths];
  const isCovered = picomatch(
    named.flatMap((pattern) => (pattern === '.' ? ['**'] : [pattern, `${pattern}/**`])),
    { dot: true, nonegate: true },
  );
  const isBelow = (path: string): boolean => named.some((folder) => `${path}/`.startsWith(`${folder}/`));
  return touches.flatMap(({ path, guard }) => {
    if (paths.includes(path)) return [];
    if (guard) return [{ path, guard }];
    if (scope.length === 0 || isBelow(path) || isCovered(path)) return [];
    return [{ path, guard: t('{{path}} is outside the goal’s scope.', { path }) }];
  });
}

export function describeScope(scope: Scope): string {
  switch (scope.kind) {
    case 'path':
      return t('Change {{path}}', { path: scope.path });
    case 'host':
      return t('Reach {{host}}', { host: scope.host });
    case 'effect':
      return scope.effect === 'branch.push'
        ? t('Push the goal’s branch before the goal is done')
        : t('Push the goal’s branch and open a merge request before the goal is done');
    case 'budget':
      return t('Add to the budget: turns {{turns}}, tokens {{tokens}}', {
        turns: scope.turns,
        tokens: scope.tokens,
      });
  }
}
