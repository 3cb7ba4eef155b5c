import { waitingSentence } from '../../core/admission.ts';
import { plural, sentences, t } from '../../core/i18n/index.ts';
import { isTransient } from '../../core/problem.ts';
import type { Batch } from '../ledger/batches.ts';
import type { EffectRow } from '../ledger/effects.ts';
import type { Ledger } from '../ledger/index.ts';
import type { ItemRow } from '../ledger/items.ts';
import type { Run } from '../ledger/runs.ts';

/** An item with what became of its writes. */
export interface ItemResult extends ItemRow {
  readonly writes: Batch | undefined;
  readonly effects: readonly EffectRow[];
}

export function itemResults(ledger: Ledger, run: string, limit?: number): ItemResult[] {
  return ledger.items.of(run, limit).map((item) => ({
    ...item,
    writes: item.batch === undefined ? undefined : ledger.batches.get(item.batch),
    effects: item.batch === undefined ? [] : ledger.effects.of(item.batch),
  }));
}

/** Why an item's writes are not out, or undefined when they are. It names nothing of the item itself. */
export function deliverySentence({ writes, effects }: ItemResult): string | undefined {
  if (writes?.state === 'held') {
    return writes.heldFor === 'rehearse'
      ? t('Rehearsed: held, and nothing was written.')
      : t('Held for your review.');
  }
  if (writes?.state === 'stuck') return t('Not delivered. It waits for you in Review.');
  if (writes?.state === 'open') return t('Not delivered yet. Loop X keeps trying.');
  if (effects.some(({ status }) => status === 'stale')) return t('Not written, because the item changed.');
  if (effects.some(({ status }) => status === 'rejected')) return t('You rejected it.');
  return effects.find(({ result }) => result?.skipped)?.result?.skipped;
}

/** How a run that went through its items ended, in sentences. */
export function resultSentence(run: Run, items: readonly ItemResult[]): string {
  if (run.question && items[0]) return items[0].summary;
  const { deferred = 0, unseen = [], cutShort } = run;
  const count = (test: (item: ItemResult) => boolean): number => items.filter(test).length;
  const failed = count(({ outcome }) => outcome === 'failed');
  const waiting = count(({ outcome }) => outcome === 'waiting');
  const quiet = count(({ outcome }) => outcome === 'quiet');
  const handled = items.length - failed - waiting - quiet;
  const held = count(({ writes }) => writes?.state === 'held');
  const stuck = count(({ writes }) => writes?.state === 'stuck');
  const stale = count(({ effects }) => effects.some(({ status }) => status === 'stale'));
  const retrying = items.find(({ writes }) => writes?.state === 'open')?.writes;
  const left = deferred + waiting;
  const resting = run.resting?.filter((key) => !items.some((item) => item.key === key)).length ?? 0;

  const said = [
    handled > 0 && plural(handled, 'Handled {{count}} item.', 'Handled {{count}} items.'),
    quiet > 0 &&
      (quiet === items.length
        ? t('Nothing new today.')
        : plural(quiet, '{{count}} item has nothing new.', '{{count}} items have nothing new.')),
    failed > 0 && plural(failed, '{{count}} item failed.', '{{count}} items failed.'),
    held > 0 && plural(held, '{{count}} is held for your review.', '{{count}} are held for your review.'),
    stuck > 0 &&
      plural(stuck, '{{count}} result was not delivered.', '{{count}} results were not delivered.'),
    stale > 0 &&
      plural(
        stale,
        '{{count}} changed before its result was written.',
        '{{count}} changed before their results were written.',
      ),
    ...new Set(items.flatMap(({ effects }) => effects.map(({ result }) => result?.skipped))),
    retrying && t('Some writes are not out yet.'),
    retrying?.problem &&
      isTransient(retrying.problem) &&
      retrying.problem.host &&
      waitingSentence(retrying.problem),
    unseen.length > 0 && t('Could not look at everything.'),
    left > 0 &&
      plural(left, '{{count}} item is left for a later run.', '{{count}} items are left for a later run.'),
    resting > 0 &&
      plural(
        resting,
        '{{count}} item rests after three failures.',
        '{{count}} items rest after three failures.',
      ),
    cutShort,
  ].filter(Boolean);
  return sentences(...said) || t('Nothing new.');
}
