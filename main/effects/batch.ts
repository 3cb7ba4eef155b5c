import { nextTryAt } from '../../core/admission.ts';
import { instant } from '../../core/basics.ts';
import type { EffectStatus } from '../../core/effects.ts';
import { sentences, t } from '../../core/i18n/index.ts';
import { describeProblem, type Problem } from '../../core/problem.ts';
import { setAlerts } from '../alerts.ts';
import type { Context } from '../context.ts';
import type { Batch } from '../ledger/batches.ts';
import { notifyOwner } from '../notices.ts';
import { changeRun } from '../runs/record.ts';
import { itemResults, resultSentence } from '../runs/result.ts';
import { itemOf, removeCard, sharesACard, showBatch, showOutcome, updateSharedCard } from './cards.ts';

// Every change of a batch's state is here, each in one transaction with its effects, card and alert.

export function holdBatch(context: Context, batch: Batch, heldFor: NonNullable<Batch['heldFor']>): void {
  const reasons = {
    ask: t('This loop asks before it writes.'),
    rehearse: t('This was a rehearsal, so nothing was written.'),
    holds: sentences(...(itemOf(context, batch)?.holds ?? []).map(({ message }) => message)),
  };
  move(context, { ...batch, state: 'held', heldFor }, () => {
    restate(context, batch, ['proposed'], 'held');
    if (heldFor === 'holds' || !sharesACard(context, batch))
      showBatch(context, batch, 'held', reasons[heldFor]);
  });
}

/** Lets a held or stuck batch go out. */
export function openBatch(context: Context, batch: Batch): void {
  move(context, { ...batch, state: 'open', tries: 0, nextTryAt: undefined, problem: undefined }, () => {
    restate(context, batch, ['held', 'failed'], 'proposed');
    removeCard(context, batch.id);
  });
}

/** Tries again later by itself. One failure is not worth telling the owner about; a second is. */
export function delayBatch(context: Context, batch: Batch, problem: Problem, until?: number): void {
  const tries = batch.tries + 1;
  const at = until ?? nextTryAt(problem, tries, context.clock.now());
  const worthTelling = tries > 1 && until === undefined && problem.kind !== 'interrupted';
  move(
    context,
    { ...batch, tries, problem, nextTryAt: instant(at) },
    () => undefined,
    worthTelling ? [problem] : [],
  );
}

/** Only the owner can take it further. */
export function stickBatch(context: Context, batch: Batch, problem: Problem): void {
  move(context, { ...batch, state: 'stuck', problem, nextTryAt: undefined }, () => {
    showBatch(context, batch, 'undelivered', describeProblem(problem));
    const item = itemOf(context, batch);
    notifyOwner(context, {
      title: t('Something was not delivered'),
      body: item?.confidential ? item.reference : describeProblem(problem),
      place: { screen: 'review', id: batch.id },
    });
  });
}

const NOT_OUT = ['proposed', 'held', 'failed'] as const;

function closed(batch: Batch): Batch {
  return { ...batch, state: 'closed', problem: undefined, nextTryAt: undefined };
}

/** Ends a batch. What has not gone out by now never will. */
export function closeBatch(
  context: Context,
  batch: Batch,
  how: 'done' | 'rejected' | 'stale' | 'merged',
): void {
  move(context, closed(batch), () => {
    restate(context, batch, NOT_OUT, how);
    removeCard(context, batch.id);
    const item = itemOf(context, batch);
    if (how === 'done' && item && batch.loop) showOutcome(context, batch.loop, item, batch.id);
  });
}

/** As `closeBatch` does for each of the batches that share a card, which may be hundreds. */
export function rejectGathered(context: Context, loop: string): void {
  const { ledger } = context;
  ledger.transaction(() => {
    const batches = ledger.batches.gathered(loop);
    for (const batch of batches) {
      ledger.batches.put(closed(batch));
      restate(context, batch, NOT_OUT, 'rejected');
    }
    updateSharedCard(context, loop);
    for (const run of new Set(batches.map((batch) => batch.run))) reword(context, run);
  });
  context.changes.announce('runs');
}

function move(context: Context, batch: Batch, alongside: () => void, alerts: readonly Problem[] = []): void {
  const { ledger, changes } = context;
  ledger.transaction(() => {
    ledger.batches.put(batch);
    alongside();
    if (batch.loop !== undefined) updateSharedCard(context, batch.loop);
    setAlerts(context, `batch/${batch.id}`, alerts, batch.loop);
    if (batch.item) reword(context, batch.run);
  });
  changes.announce('runs');
}

/** An ended run's sentence must not go on saying that something is held or on its way. */
function reword(context: Context, id: string | undefined): void {
  const { ledger } = context;
  const run = id ? ledger.runs.get(id) : undefined;
  if (run?.status === 'done')
    changeRun(context, run.id, { reason: resultSentence(run, itemResults(ledger, run.id)) });
}

function restate(
  { ledger }: Context,
  batch: Batch,
  from: readonly EffectStatus[],
  status: EffectStatus,
): void {
  for (const effect of ledger.effects.of(batch.id)) {
    if (from.includes(effect.status)) ledger.effects.put({ ...effect, status, losses: undefined });
  }
}
