import type { GoalEntry } from '../../core/api/goals.ts';

/** One row of the timeline: a step's decision with what came of it, or any other entry alone. */
export interface Happening {
  readonly first: GoalEntry;
  result?: GoalEntry;
}

/** Newest first. Steps that ran side by side are told apart by their fencing numbers. */
export function happenings(entries: readonly GoalEntry[]): Happening[] {
  const underWay = new Map<number, Happening>();
  const all: Happening[] = [];
  for (const entry of entries) {
    const { kind, fence = 0 } = entry;
    const begun = kind === 'result' ? underWay.get(fence) : undefined;
    if (begun) {
      begun.result = entry;
      underWay.delete(fence);
      continue;
    }
    const happening = { first: entry, result: kind === 'result' ? entry : undefined };
    if (kind === 'decision' && fence) underWay.set(fence, happening);
    all.push(happening);
  }
  return all.toReversed();
}
