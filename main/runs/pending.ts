import type { Item, Outcome } from '../../core/runs.ts';
import type { Context } from '../context.ts';
import type { Batch } from '../ledger/batches.ts';
import type { Run } from '../ledger/runs.ts';

export const MOST_FAILURES = 3;

export type Standing =
  | { readonly is: 'new' | 'settled' | 'resting' }
  /** The work is done and held, and this run may let it out. */
  | { readonly is: 'rehearsed'; readonly batch: Batch };

export function isHandled(outcome: Outcome): boolean {
  return outcome !== 'waiting' && outcome !== 'failed';
}

/** A bot writes before its item ends. A turn that was cut off goes on beside the writes that it has under way. */
export function isMidTurn(run: Run, batch: Batch): boolean {
  return run.trigger === 'chat' && batch.run === run.id && batch.state === 'open';
}

/** What a run still has to do about one revision of an item. */
export function standingOf(
  context: Context,
  run: Run,
  { key, revision }: Pick<Item, 'key' | 'revision'>,
): Standing {
  const { ledger, loops } = context;
  const inThisRun = ledger.items.get(run.id, key);
  if (inThisRun && inThisRun.outcome !== 'waiting') return { is: 'settled' };

  const batches = ledger.batches.unclosedOfItem(run.loop, key);
  // New work on top of writes that are still going out could open a second merge request.
  if (batches.some((batch) => batch.state === 'open' && !isMidTurn(run, batch))) return { is: 'settled' };

  const handling = ledger.handled.get(run.loop, key, revision);
  if (!handling) return { is: 'new' };
  ledger.handled.sight(handling, context.clock.now());
  if (!isHandled(handling.outcome)) {
    const rests = handling.failures >= MOST_FAILURES && !run.wakesResting && !run.only;
    return { is: rests ? 'resting' : 'new' };
  }
  const acts = run.writes === 'act' && loops.get(run.loop)?.writes === 'act';
  const batch = batches.find(
    (one) => one.revision === revision && one.state === 'held' && one.heldFor === 'rehearse',
  );
  return acts && batch ? { is: 'rehearsed', batch } : { is: 'settled' };
}
