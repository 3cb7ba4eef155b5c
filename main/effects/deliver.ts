import { instant } from '../../core/basics.ts';
import { t } from '../../core/i18n/index.ts';
import { checkEffect, needsApproval } from '../../core/policy.ts';
import { isTransient, toProblem, type Problem } from '../../core/problem.ts';
import { suspectsIn } from '../backups/caution.ts';
import type { Context } from '../context.ts';
import { recordDone } from '../follow-up/record.ts';
import type { Batch } from '../ledger/batches.ts';
import type { EffectRow } from '../ledger/effects.ts';
import { writeProgress } from '../runs/progress.ts';
import { note } from '../runs/record.ts';
import { closeBatch, delayBatch, holdBatch, stickBatch } from './batch.ts';
import { writerOf } from './door.ts';
import { doubtStarted, perform } from './perform.ts';
import { BETWEEN_LOOK_UPS, seek, seekForgotten } from './seek.ts';

/** A write that is lost this often is not going to arrive. */
const MOST_LOSSES = 3;
/** About a day of tries. After that a digest is old news, while an item's writes still matter. */
const MOST_MESSAGE_TRIES = 100;

type Next = 'go on' | 'rest';

/** Gives an open batch one try, or joins the try that it is having. It never rejects. */
export function deliver(context: Context, id: string): Promise<void> {
  const { live, log } = context;
  const underway =
    live.deliveries.get(id) ??
    tryBatch(context, id)
      .finally(() => live.deliveries.delete(id))
      // A try that could not be recorded wakes nobody, or a full disk would make it spin.
      .then(context.wake, (error: unknown) =>
        log.error('delivery failed', { batch: id, error: toProblem(error).message }),
      );
  live.deliveries.set(id, underway);
  return underway;
}

async function tryBatch(context: Context, id: string): Promise<void> {
  const { ledger, live } = context;
  let batch = ledger.batches.get(id);
  while (batch?.state === 'open' && !live.quitting) {
    const current = batch;
    const next = await advance(context, current).catch((error: unknown) =>
      setBack(context, current, toProblem(error)),
    );
    if (next === 'rest') break;
    batch = ledger.batches.get(id);
  }
  if (batch?.loop && batch.item) writeProgress(context, batch.loop);
}

async function advance(context: Context, batch: Batch): Promise<Next> {
  // A full disk may have kept the last try from recording how it ended.
  doubtStarted(context, batch.id);
  const effect = nextEffect(context, batch);
  if (effect?.status === 'unknown') return lookUp(context, batch, effect);
  const [suspect] = suspectsIn(context, batch);
  if (suspect) return seekForgotten(context, batch, suspect);
  if (!effect) closeBatch(context, batch, 'done');
  else if (!holdIfUnapproved(context, batch, effect)) return send(context, batch, effect);
  return 'rest';
}

function nextEffect({ ledger }: Context, batch: Batch): EffectRow | undefined {
  return ledger.effects.of(batch.id).find(({ status }) => status !== 'done');
}

/** The owner may have changed the loop since the batch was journalled, and the loop as it is now decides. */
function holdIfUnapproved(context: Context, batch: Batch, { account, effect }: EffectRow): boolean {
  if (batch.loop === undefined || batch.item === undefined) return false;
  const loop = context.ledger.runs.get(batch.run ?? '')?.ownLoop ?? context.loops.named(batch.loop);
  checkEffect(writerOf(context, loop), account, effect);
  if (batch.approved || !needsApproval(loop.writes, effect.kind)) return false;
  holdBatch(context, batch, 'ask');
  return true;
}

async function send(context: Context, batch: Batch, first: EffectRow): Promise<Next> {
  const { stale, problem } = await perform(context, batch);
  const effect = nextEffect(context, batch);
  if (!effect || effect.status === 'unknown') return 'go on';
  if (stale !== undefined && effect.key === first.key) return giveUpAsStale(context, batch, stale);
  const unexplained: Problem = { kind: 'internal', message: t('The write was not attempted.') };
  return setBack(context, batch, effect.problem ?? problem ?? unexplained);
}

async function lookUp(context: Context, batch: Batch, effect: EffectRow): Promise<Next> {
  const { ledger, clock } = context;
  const { account, absentAt, losses = 0 } = effect;
  const unconfirmed: Problem = {
    kind: 'unconfirmed',
    message: t('Loop X sent this through {{account}} and cannot tell whether it arrived.', { account }),
    fix: t('Look there, then approve to send it again or reject to let it go.'),
  };
  const secondLookAt = (absentAt ? Date.parse(absentAt) : clock.now()) + BETWEEN_LOOK_UPS;
  if (absentAt && clock.now() < secondLookAt) {
    delayBatch(context, batch, unconfirmed, secondLookAt);
    return 'rest';
  }

  const answer = await seek(context, effect);
  if (answer.status === 'cannot-tell') {
    stickBatch(context, batch, unconfirmed);
  } else if (answer.status === 'found') {
    recordDone(context, effect, answer.result);
  } else if (!absentAt) {
    ledger.effects.put({ ...effect, absentAt: instant(clock.now()) });
  } else if (losses < MOST_LOSSES) {
    ledger.effects.put({ ...effect, status: 'proposed' });
  } else {
    ledger.effects.put({ ...effect, status: 'failed' });
    stickBatch(context, batch, effect.problem ?? unconfirmed);
  }
  return 'go on';
}

function setBack(context: Context, batch: Batch, problem: Problem): Next {
  if (context.live.quitting) return 'rest';
  const passes = isTransient(problem) || problem.kind === 'timeout';
  const retries = passes && (batch.item !== undefined || batch.tries < MOST_MESSAGE_TRIES);
  const effect = nextEffect(context, batch);
  if (effect && effect.status !== 'unknown' && effect.status !== 'started') {
    context.ledger.effects.put({ ...effect, problem, status: retries ? 'proposed' : 'failed' });
  }
  if (retries) delayBatch(context, batch, problem);
  else stickBatch(context, batch, problem);
  return 'rest';
}

/** Nothing was written, so the item is not handled. It counts as a failure, lest it be worked for ever. */
function giveUpAsStale(context: Context, batch: Batch, why: string): Next {
  const { ledger } = context;
  const { loop, run, item, revision } = batch;
  ledger.transaction(() => {
    closeBatch(context, batch, 'stale');
    if (run) note(context, run, why, item);
    const handling = loop && item && revision ? ledger.handled.get(loop, item, revision) : undefined;
    if (handling)
      ledger.handled.put({ ...handling, outcome: 'failed', summary: why, failures: handling.failures + 1 });
  });
  return 'rest';
}
