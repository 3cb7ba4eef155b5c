import { t } from '../core/i18n/index.ts';
import { abandonExchanges } from './assistant/record.ts';
import type { Context } from './context.ts';
import { doubtStarted } from './effects/perform.ts';
import { interruptRun } from './runs/set-aside.ts';
import { sweepGroups } from './supervisor/process-groups.ts';

/** Picks up after a process that was killed. No claim is released while its agent may still be alive. */
export async function recover(context: Context): Promise<void> {
  const { ledger } = context;
  await sweepGroups(
    context,
    ledger.processes.all().map(({ pid }) => pid),
  );
  ledger.transaction(() => {
    abandonExchanges(context);
    for (const { id } of ledger.batches.inState('open')) doubtStarted(context, id);
    for (const { id } of ledger.runs.open().filter(({ status }) => status === 'running')) {
      interruptRun(context, id, t('Interrupted, because Loop X ended unexpectedly.'), true);
    }
  });
}
