import type { Context } from '../context.ts';

/** A few milliseconds of work, and a rest for main after each. */
const CHARACTERS_AT_ONCE = 10_000;
const REST_MS = 100;

/** Keeps the search index close behind the runs. Returns when it has more to do. */
export function indexRuns({ ledger, clock }: Context): number | undefined {
  return ledger.search.index(CHARACTERS_AT_ONCE) ? clock.now() + REST_MS : undefined;
}
