import { admit } from '../../core/admission.ts';
import { t } from '../../core/i18n/index.ts';
import type { Item } from '../../core/runs.ts';
import type { Context } from '../context.ts';
import { closeBatch, openBatch } from '../effects/batch.ts';
import { itemOf } from '../effects/cards.ts';
import { deliver } from '../effects/deliver.ts';
import type { Batch } from '../ledger/batches.ts';
import type { Run } from '../ledger/runs.ts';
import { isMidTurn, standingOf } from './pending.ts';
import { note, runNamed, saveItem } from './record.ts';
import { situationOf } from './situation.ts';

/** Decides whether the worker may spend an agent on this item. */
export async function beginItem(
  context: Context,
  id: string,
  item: Item,
): Promise<'work' | 'settled' | 'stop'> {
  const { ledger } = context;
  const run = runNamed(context, id);
  const standing = standingOf(context, run, item);
  if (standing.is === 'settled' || standing.is === 'resting') return 'settled';
  if (!mayGoOn(context, run)) return 'stop';
  if (standing.is === 'rehearsed') {
    ledger.transaction(() => release(context, run, standing.batch));
    await deliver(context, standing.batch.id);
    return 'settled';
  }
  ledger.transaction(() => {
    retireOlderResults(context, run, item.key);
    saveItem(context, { ...item, run: id, outcome: 'waiting', active: true, summary: '', holds: [] });
  });
  return 'work';
}

/** The worker keeps the agent that it started with, so moving to the fallback takes a new one. */
function mayGoOn(context: Context, run: Run): boolean {
  const situation = situationOf(context, run);
  const loop = situation.loop && {
    ...situation.loop,
    agent: run.agent ?? situation.loop.agent,
    fallbackAgent: undefined,
  };
  return admit({ ...situation, loop }).answer === 'run';
}

/** Takes over a rehearsal's result, with its evidence, and lets it out. */
function release(context: Context, run: Run, batch: Batch): void {
  const { ledger } = context;
  const rehearsed = itemOf(context, batch);
  if (rehearsed) {
    saveItem(context, { ...rehearsed, run: run.id });
    const evidence = ledger.evidence.get(rehearsed.run, rehearsed.key);
    if (evidence) ledger.evidence.put(run.id, rehearsed.key, evidence);
  }
  note(context, run.id, t('Sending the result of an earlier rehearsal, with no new model run.'), batch.item);
  openBatch(context, { ...batch, run: run.id });
}

function retireOlderResults(context: Context, run: Run, key: string): void {
  const { ledger, changes } = context;
  const { loop } = run;
  for (const batch of ledger.batches.unclosedOfItem(loop, key))
    if (!isMidTurn(run, batch)) closeBatch(context, batch, 'stale');
  ledger.cards.removeOfItem(loop, key);
  changes.announce('review', 'status');
}
