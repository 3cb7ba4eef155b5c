import { t } from '../../core/i18n/index.ts';
import type { Context } from '../context.ts';
import type { Run } from '../ledger/runs.ts';
import { manifestOf } from '../loops/kinds.ts';
import { createRun } from '../runs/record.ts';
import { runIdOf } from './early-slots.ts';

/** A run may wait days for its agent. Each slot that joins it meanwhile gets one look for what is urgent. */
export function warnMeanwhile(context: Context, { loop: name, slots }: Run): void {
  const { ledger, loops } = context;
  const loop = loops.get(name);
  if (!loop || !slots || !manifestOf(loop).warnsWithoutAgent?.(loop.settings)) return;
  const id = `${runIdOf(name, Date.parse(slots.last))}-urgent`;
  if (ledger.runs.get(id) || ledger.runs.open(name).some(({ errand }) => errand === 'without-agent')) return;
  const reason = t('Looking for what is urgent while the agent is at its limit.');
  createRun(context, loop, { id, trigger: 'schedule', errand: 'without-agent', reason });
}
