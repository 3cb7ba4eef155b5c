import type { ChangeRequest } from '../../core/capabilities/changes.ts';
import type { Issue } from '../../core/capabilities/issues.ts';
import type { Capability } from '../../core/capabilities/names.ts';
import { plural } from '../../core/i18n/index.ts';
import { isGap, tryToRead, type Gap } from './readings.ts';
import { accountsWith } from './accounts.ts';
import type { Turn } from './loop.ts';

// What awaits the owner across all of a loop's accounts.

export interface Gathered<Entry> {
  readonly entries: readonly Entry[];
  readonly gaps: readonly Gap[];
  /** How many accounts answered. */
  readonly answered: number;
}

/** Asks every account that has the capability, side by side. `what` words the receipt. */
export async function gather<Entry>(
  turn: Turn,
  capability: Capability,
  read: (account: string) => Promise<Entry[]>,
  what: (count: number) => string,
): Promise<Gathered<Entry>> {
  const readings = await Promise.all(
    accountsWith(turn, capability).map((account) =>
      tryToRead(turn, account, async () => {
        const entries = await read(account);
        turn.record({ type: 'read', account, what: what(entries.length) });
        return entries;
      }),
    ),
  );
  const gaps = readings.filter(isGap);
  const entries = readings.flatMap((reading) => (isGap(reading) ? [] : reading.value));
  return { entries, gaps, answered: readings.length - gaps.length };
}

export function assignedIssues(turn: Turn): Promise<Gathered<Issue>> {
  return gather(
    turn,
    'issues',
    async (account) => (await turn.job.capability(account, 'issues')).allAssigned(),
    (count) => plural(count, '{{count}} assigned issue', '{{count}} assigned issues'),
  );
}

export function ownChanges(turn: Turn): Promise<Gathered<ChangeRequest>> {
  return gather(
    turn,
    'changes',
    async (account) => (await turn.job.capability(account, 'changes')).authored(),
    (count) => plural(count, '{{count}} merge request of yours', '{{count}} merge requests of yours'),
  );
}

/** A draft is not asking for a review yet. */
export async function reviewsDue(turn: Turn): Promise<Gathered<ChangeRequest>> {
  const found = await gather(
    turn,
    'changes',
    async (account) => (await turn.job.capability(account, 'changes')).toReview(),
    (count) => plural(count, '{{count}} request for your review', '{{count}} requests for your review'),
  );
  return { ...found, entries: found.entries.filter(({ draft }) => !draft) };
}
