import { t } from '../../core/i18n/index.ts';
import type { Context } from '../context.ts';
import { isWholeRun } from '../ledger/runs.ts';
import { changeRun, createRun } from '../runs/record.ts';
import { isPaused } from './pause.ts';

/** A loop may name one time between its slots at which it has work, such as a meeting's brief. */
export function setWake({ ledger, wake }: Context, loop: string, at: string | undefined): void {
  const cursor = ledger.cursors.get(loop);
  if (cursor) ledger.cursors.put({ ...cursor, wakeAt: at });
  wake();
}

/** Starts a run for each such time that has come. Returns when the next one is. */
export function claimWakes(context: Context): number {
  const { ledger, loops, clock } = context;
  let next = Infinity;
  for (const cursor of ledger.cursors.all()) {
    const loop = loops.get(cursor.loop);
    if (!loop || !cursor.wakeAt) continue;
    const at = Date.parse(cursor.wakeAt);
    const open = ledger.runs.open(loop.id).find((run) => isWholeRun(run) && !run.rehearse);
    if (at > clock.now()) next = Math.min(next, at);
    // A run under way looked before the time came, so the wake waits for its end.
    if (at > clock.now() || open?.status === 'running') continue;
    ledger.transaction(() => {
      ledger.cursors.put({ ...cursor, wakeAt: undefined });
      if (open) changeRun(context, open.id, { retryAt: undefined });
      else if (!isPaused(context, loop.id))
        createRun(context, loop, { trigger: 'schedule', reason: t('Its time has come.') });
    });
  }
  return next;
}
