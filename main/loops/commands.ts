import type { LoopView } from '../../core/api/loops.ts';
import { t } from '../../core/i18n/index.ts';
import type { LoopConfig } from '../../core/loop-config.ts';
import { fail, ProblemError } from '../../core/problem.ts';
import type { Context } from '../context.ts';
import { awaitsAcceptance, discardImport, discardOrphanedImport } from '../custom/unaccepted.ts';
import { reject } from '../effects/review.ts';
import { closeBatch } from '../effects/batch.ts';
import type { Batch } from '../ledger/batches.ts';
import { stopRun } from '../runs/commands.ts';
import { catchUp } from '../scheduler/tick.ts';
import { writeInstructions } from './instructions.ts';
import { refuseTakenId } from './parse.ts';
import { accountProblem, checkLoop } from './validate.ts';
import { loopView } from './view.ts';

export function addLoop(context: Context, loop: LoopConfig, instructions?: string): LoopView {
  catchUp(context);
  refuseTakenId(context.loops.all(), loop.id);
  discardOrphanedImport(context, loop.id);
  const added = save(context, loop);
  if (instructions !== undefined) writeInstructions(context, loop.id, instructions);
  return added;
}

export function updateLoop(context: Context, loop: LoopConfig): LoopView {
  catchUp(context);
  const old = context.loops.named(loop.id);
  if (old.kind !== loop.kind) {
    fail('invalid', t('A loop’s kind cannot change.'), { fix: t('Add a new loop instead.'), path: 'kind' });
  }
  return save(context, { ...loop, awaitsAcceptance: awaitsAcceptance(context.ledger, old) || undefined });
}

/** Its history and what it handled stay, so adding it again repeats no work. */
export async function removeLoop(context: Context, id: string): Promise<void> {
  const { ledger, loops, live } = context;
  catchUp(context);
  const isDeclined = awaitsAcceptance(ledger, loops.named(id));
  loops.write(id, undefined);
  if (isDeclined) discardImport(context, id);
  await Promise.all(ledger.runs.open(id).map((run) => stopRun(context, run.id, t('The loop was removed.'))));

  const unsent = (): Batch[] =>
    ledger.batches.inState('open').filter((batch) => batch.loop === id && batch.item !== undefined);
  await Promise.all(unsent().flatMap((batch) => live.deliveries.get(batch.id) ?? []));
  for (const batch of unsent()) closeBatch(context, batch, 'rejected');
  for (const card of ledger.cards.ofLoop(id)) reject(context, card.id);
  ledger.pauses.remove(id);
  ledger.memory.forget(id);
  ledger.openedChanges.forget(id);
  ledger.seats.remove(id);
  catchUp(context);
}

function save(context: Context, entry: LoopConfig): LoopView {
  const { ledger, loops, clock } = context;
  const loop = checkLoop(entry, clock.now());
  const problem = accountProblem(ledger, loop);
  if (problem) throw new ProblemError(problem);
  loops.write(loop.id, loop);
  catchUp(context);
  return loopView(context, loops.named(loop.id));
}
