import { instant } from '../basics.ts';
import { t } from '../i18n/index.ts';
import { fail } from '../problem.ts';
import { fold } from '../text/plain.ts';
import { hasEnded, type Gate, type Goal } from './goal.ts';
import { grantsTo, isInForce, PUBLICATION } from './grants.ts';
import type { GateDraft, Scope } from './proposals.ts';

const MOST_OPEN = 20;
const MOST_GATES = 1000;

export interface Asking extends GateDraft {
  readonly askedBy: Gate['askedBy'];
  readonly todos: readonly string[];
}

export function gateNamed(goal: Goal, id: string): Gate {
  return (
    goal.gates.find((gate) => gate.id === id) ??
    fail('not-found', t('The goal has no gate named “{{id}}”.', { id }))
  );
}

export function openGates(goal: Goal): Gate[] {
  return goal.gates.filter(({ state }) => state === 'open');
}

/** The owner is asked nothing twice: a gate that is open, granted or denied stands for the same request. */
export function raiseGate(goal: Goal, asking: Asking, now: number): { goal: Goal; gate: Gate } {
  const { question, scope, askedBy, todos } = asking;
  const twin = goal.gates.findLast((gate) => standsFor(gate, asking));
  if (twin) {
    const joined = twin.state === 'open' ? [...new Set([...twin.todos, ...todos])] : twin.todos;
    const gate = { ...twin, todos: joined };
    return { goal: withGate(goal, gate), gate };
  }
  if (askedBy === 'agent' && (openGates(goal).length >= MOST_OPEN || goal.gates.length >= MOST_GATES))
    fail('invalid', t('The goal has too many gates already.'), { fix: t('Wait for some to be answered.') });
  const options = scope
    ? scopeOptions(scope)
    : asking.options.map((label, index) => ({ value: String(index + 1), label }));
  const kind = scope ? 'scope' : 'question';
  return added(goal, { kind, askedBy, question, options, scope, todos: [...todos] }, now);
}

/** Holds up the whole goal until the owner has looked. */
export function raiseStuck(goal: Goal, question: string, now: number): Goal {
  if (hasEnded(goal) || openGates(goal).some(({ kind }) => kind === 'stuck')) return goal;
  const options = [
    { value: 'retry', label: t('Try again') },
    { value: 'cancel', label: t('Cancel the goal') },
  ];
  return added(goal, { kind: 'stuck', askedBy: 'loopx', question, options, todos: [] }, now).goal;
}

/** The first answer wins. */
export function answerGate(
  goal: Goal,
  id: string,
  said: { choice: string; note: string },
  now: number,
): Goal {
  const gate = gateNamed(goal, id);
  if (gate.state !== 'open') fail('conflict', t('That gate is no longer open.'));
  const { value: choice, label } = optionFor(gate, said.choice);
  const answer = { choice, label, note: said.note, at: instant(now) };
  const answered = withGate(goal, { ...gate, state: 'answered', answer });
  if (gate.kind === 'stuck')
    return choice === 'cancel' ? { ...answered, phase: 'cancelled' } : freshStart(answered);
  if (choice === 'deny') return answered;
  // What failed for want of a host may pass now, and what was pushed may now get its merge request.
  if (gate.scope?.kind === 'host') return forgetFingerprints(answered);
  return gate.scope?.kind === 'effect' ? { ...answered, publishedHead: undefined } : answered;
}

export function revokeGate(goal: Goal, id: string): Goal {
  const gate = gateNamed(goal, id);
  if (!isInForce(gate)) fail('conflict', t('That gate grants nothing now.'));
  return withGate(goal, { ...gate, state: 'revoked' });
}

export function withdrawGates(goal: Goal, isMoot: (gate: Gate) => boolean): Goal {
  return openGates(goal)
    .filter(isMoot)
    .reduce((next, gate) => withGate(next, { ...gate, state: 'withdrawn' }), goal);
}

/** The owner has stepped in, and may have changed what made the turns fail. */
export function freshStart(goal: Goal): Goal {
  const unstuck = withdrawGates(goal, ({ kind }) => kind === 'stuck');
  return { ...forgetFingerprints(unstuck), stalls: 0, rejectedHead: undefined };
}

function forgetFingerprints(goal: Goal): Goal {
  return { ...goal, deadEnds: goal.deadEnds.map((deadEnd) => ({ ...deadEnd, fingerprint: undefined })) };
}

function standsFor(gate: Gate, { question, scope, todos }: Asking): boolean {
  if (gate.state === 'withdrawn' || JSON.stringify(gate.scope) !== JSON.stringify(scope)) return false;
  if (!scope || scope.kind === 'budget') return fold(gate.question) === fold(question);
  if (gate.state === 'open' || gate.answer?.choice === 'deny') return true;
  return (todos.length > 0 ? todos : [PUBLICATION]).every((user) => grantsTo(gate, user));
}

function scopeOptions({ kind }: Scope): Gate['options'] {
  const deny = { value: 'deny', label: t('Deny') };
  if (kind === 'budget') return [{ value: 'once', label: t('Allow') }, deny];
  return [
    { value: 'once', label: t('Allow once') },
    { value: 'always', label: t('Allow until revoked') },
    deny,
  ];
}

function optionFor({ kind, options }: Gate, choice: string): Gate['options'][number] {
  const found =
    options.find(({ label }) => fold(label) === fold(choice)) ??
    options.find(({ value }) => value === fold(choice));
  if (found) return found;
  if (kind === 'question') return { value: 'other', label: choice };
  return fail('invalid', t('“{{choice}}” is not one of this gate’s options.', { choice }), {
    fix: t('Use one of: {{names}}.', { names: options.map(({ value }) => value).join(', ') }),
    path: 'choice',
  });
}

function added(
  goal: Goal,
  own: Omit<Gate, 'id' | 'state' | 'askedAt' | 'usedBy'>,
  now: number,
): { goal: Goal; gate: Gate } {
  const gate: Gate = {
    ...own,
    id: `g${goal.gates.length + 1}`,
    state: 'open',
    askedAt: instant(now),
    usedBy: [],
  };
  return { goal: { ...goal, gates: [...goal.gates, gate] }, gate };
}

function withGate(goal: Goal, gate: Gate): Goal {
  return { ...goal, gates: goal.gates.map((other) => (other.id === gate.id ? gate : other)) };
}
