import { MINUTE } from '../../core/basics.ts';
import { toProblem } from '../../core/problem.ts';
import { clearAlerts, setAlerts } from '../alerts.ts';
import { clearRestoreAlert } from '../backups/caution.ts';
import { tendBots } from '../bots/tend.ts';
import type { Context } from '../context.ts';
import { deliverDue } from '../effects/outbox.ts';
import { watchChanges } from '../follow-up/watch.ts';
import { advanceGoals } from '../goals/schedule.ts';
import { forgetDowntime } from '../health/downtime.ts';
import { hasStorage } from '../health/storage.ts';
import { watchLoops } from '../health/watchdog.ts';
import { LOOPS_FILE } from '../loops/file.ts';
import { showNotices } from '../notices.ts';
import { dispatchRuns } from './dispatch.ts';
import { dropEndedPauses } from './pause.ts';
import { pruneHistory } from './retention.ts';
import { indexRuns } from './search-index.ts';
import { noticeSetBack } from './set-back.ts';
import { claimSlots } from './slots.ts';
import { claimWakes } from './wakes.ts';

/** The clock, its zone and the preferences can change with no event, so no timer is longer than this. */
const LONGEST_NAP = 5 * MINUTE;

/** Brings the loops, their slots and their pauses up to now. Returns when that is next needed. */
export function catchUp(context: Context): number {
  const { loops } = context;
  loops.refresh();
  noticeSetBack(context);
  const problem = loops.problem();
  setAlerts(context, LOOPS_FILE, problem ? [problem] : []);
  const isGone = (loop: string): boolean => !loops.get(loop) && context.ledger.runs.open(loop).length === 0;
  if (!problem) clearAlerts(context, ({ loop }) => loop !== undefined && isGone(loop));
  return Math.min(claimSlots(context), claimWakes(context), dropEndedPauses(context));
}

/**
 * Compares every stored due time with the wall clock and starts what is due. It is safe at any moment,
 * so a late timer or a repeated event does no harm. Returns how long to sleep.
 */
export function tick(context: Context): number {
  const { clock, log } = context;
  const due = [
    catchUp,
    tendBots,
    advanceGoals,
    dispatchRuns,
    watchChanges,
    deliverDue,
    watchLoops,
    forgetDowntime,
    clearRestoreAlert,
    pruneHistory,
    indexRuns,
    showNotices,
  ].map((step) => {
    if (!hasStorage(context)) return clock.now() + MINUTE;
    try {
      return step(context) ?? Infinity;
    } catch (error) {
      log.error('a scheduler step failed', { step: step.name, error: toProblem(error).message });
      return clock.now() + MINUTE;
    }
  });
  return Math.max(0, Math.min(LONGEST_NAP, Math.min(...due) - clock.now()));
}
