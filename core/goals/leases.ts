import { instant, MINUTE } from '../basics.ts';
import { t } from '../i18n/index.ts';
import { fail } from '../problem.ts';
import { costsATurn, spend } from './budget.ts';
import { hasEnded, type Goal, type HandIn, type Lease, type Moment, type Step } from './goal.ts';
import { changeTodo, todoNamed } from './todos.ts';

/** A run's lease is renewed for as long as the run lives. It bounds what a killed run is charged. */
export const RUN_LEASE = 10 * MINUTE;

export type Holder = { readonly run: string } | { readonly client: string };

/** Gives a todo to one holder. Work that was handed in keeps its fence, and gains the run that verifies it. */
export function lease(
  goal: Goal,
  { step, todo }: { step: Step; todo: string },
  holder: Holder,
  now: number,
): { goal: Goal; lease: Lease } {
  const held = goal.leases.find((other) => other.todo === todo);
  const times = { since: instant(now), until: instant(now + termOf(goal, holder)) };
  if (held && 'run' in holder && awaitsVerifying(held)) {
    const taken = { ...held, ...holder, ...times };
    return { goal: withLease(goal, taken), lease: taken };
  }
  if (held || hasEnded(goal) || todoNamed(goal, todo).state !== 'open')
    fail('conflict', t('The todo “{{id}}” is not free.', { id: todo }));
  const given = { todo, step, fence: goal.fence + 1, base: goal.head, ...holder, ...times };
  return { goal: { ...goal, fence: given.fence, leases: [...goal.leases, given] }, lease: given };
}

/** A client's worktree, in the goal's folder. */
export function lentName(fence: number): string {
  return `lease-${fence}`;
}

export function awaitsVerifying({ handIn, run }: Lease): boolean {
  return handIn !== undefined && run === undefined;
}

/** Work that was handed in on time waits for Loop X, however long that takes. */
export function hasExpired(held: Lease, now: number): boolean {
  return !awaitsVerifying(held) && Date.parse(held.until) <= now;
}

/** The one way to a lease. `run` is the run that quotes the fence, and is absent for a client. */
export function heldLease(goal: Goal, fence: number, run: string | undefined, now: number): Lease {
  const held = goal.leases.find((other) => other.fence === fence);
  if (held && held.run === run && !awaitsVerifying(held) && !hasExpired(held, now)) return held;
  return fail(
    'refused',
    t('Lease {{fence}} has expired or was handed in, so nothing is taken under it.', { fence }),
    {
      fix: t('Claim the todo again.'),
    },
  );
}

export function renew(goal: Goal, held: Lease, now: number): Goal {
  // A gap means that the Mac slept, which is no working time.
  const gap = Math.max(0, now - Date.parse(held.until));
  const since = instant(Date.parse(held.since) + gap);
  return withLease(goal, { ...held, since, until: instant(now + termOf(goal, held)) });
}

export function handIn(goal: Goal, held: Lease, work: HandIn, moment: Moment): Goal {
  const handed = { ...held, handIn: work };
  return held.run === undefined ? setAside(goal, handed, moment) : withLease(goal, handed);
}

/** Keeps work that was handed in for a later run to verify. */
export function setAside(goal: Goal, held: Lease, moment: Moment): Goal {
  const waiting = { ...held, run: undefined, since: instant(moment.now) };
  return withLease(spend(goal, moment, { ms: timeUnder(held, moment) }), waiting);
}

/** Ends a lease, and charges for it. Only an attempt that Loop X's own trouble prevented is `free`. */
export function release(goal: Goal, held: Lease, moment: Moment, how: 'counted' | 'free' = 'counted'): Goal {
  const turns = how === 'counted' && costsATurn(held) ? 1 : 0;
  const attempts = todoNamed(goal, held.todo).attempts + (held.step === 'work' ? turns : 0);
  const charged = spend(changeTodo(goal, held.todo, { attempts }), moment, {
    turns,
    ms: timeUnder(held, moment),
  });
  return { ...charged, leases: goal.leases.filter(({ fence }) => fence !== held.fence) };
}

function timeUnder(held: Lease, { now }: Moment): number {
  return Math.min(now, Date.parse(held.until)) - Date.parse(held.since);
}

function termOf({ settings }: Goal, holder: Holder | Lease): number {
  return 'run' in holder && holder.run !== undefined ? RUN_LEASE : settings.turnMinutes * MINUTE;
}

function withLease(goal: Goal, held: Lease): Goal {
  return { ...goal, leases: goal.leases.map((other) => (other.fence === held.fence ? held : other)) };
}
