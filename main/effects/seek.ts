import type { z } from 'zod';
import { MINUTE } from '../../core/basics.ts';
import { t } from '../../core/i18n/index.ts';
import type { Problem } from '../../core/problem.ts';
import type { WorkerCalls } from '../../core/protocol/worker.ts';
import { accountsNamed } from '../accounts/registry.ts';
import { lastRestore } from '../backups/caution.ts';
import type { Context } from '../context.ts';
import { recordDone } from '../follow-up/record.ts';
import type { Batch } from '../ledger/batches.ts';
import type { EffectRow } from '../ledger/effects.ts';
import { runJob } from '../supervisor/job.ts';
import { delayBatch, stickBatch } from './batch.ts';

/** A service may take this long to show a write that it has accepted. */
export const BETWEEN_LOOK_UPS = MINUTE;

type Sighting = z.infer<WorkerCalls['effect.lookUp']['output']>;

/** Asks the service whether it has this write. */
export function seek(context: Context, { key, account, effect }: EffectRow): Promise<Sighting> {
  return runJob(context, {
    name: 'effect.lookUp',
    input: { key, account, effect },
    grant: { accounts: accountsNamed(context.ledger, [account]), effects: [] },
    limitMs: 5 * MINUTE,
  });
}

/** For a write that a restored ledger may have forgotten making. */
export async function seekForgotten(
  context: Context,
  batch: Batch,
  effect: EffectRow,
): Promise<'go on' | 'rest'> {
  const { ledger, clock } = context;
  const soughtAfter = lastRestore(ledger)?.at ?? '';
  const trustedFrom = Date.parse(soughtAfter) + BETWEEN_LOOK_UPS;
  const isTooSoon = clock.now() < trustedFrom && clock.now() >= Date.parse(soughtAfter);
  const answer = await seek(context, effect);
  const doubt: Problem = {
    kind: 'unconfirmed',
    message: t(
      'A backup was restored, and Loop X cannot tell whether it sent this through {{account}} before.',
      {
        account: effect.account,
      },
    ),
    fix: t('Look there, then approve to send it or reject to let it go.'),
  };
  if (answer.status === 'found') {
    recordDone(context, { ...effect, soughtAfter, wasThere: true }, answer.result);
  } else if (answer.status === 'cannot-tell') {
    ledger.transaction(() => {
      ledger.effects.put({ ...effect, soughtAfter, status: 'held' });
      stickBatch(context, batch, doubt);
    });
  } else if (isTooSoon) {
    delayBatch(context, batch, doubt, trustedFrom);
    return 'rest';
  } else {
    ledger.effects.put({ ...effect, soughtAfter });
  }
  return 'go on';
}
