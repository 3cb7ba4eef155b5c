import { DAY, instant, SECOND } from '../../core/basics.ts';
import { dayOf } from '../../core/schedule.ts';
import { pruneChats } from '../bots/tend.ts';
import type { Context } from '../context.ts';

/** Main must stay responsive, so a great many old runs go a few at a time. */
const RUNS_AT_ONCE = 200;
const FIGURES_KEPT = 400 * DAY;

/** Removes old history, once a day. What was handled and what awaits review stay. Returns when it is next due. */
export function pruneHistory(context: Context): number {
  const { ledger, clock, platform, changes } = context;
  const now = clock.now();
  const dueAt = Date.parse(ledger.state.get('pruned-at') ?? instant(0)) + DAY;
  if (now < dueAt) return dueAt;

  const cutoff = instant(now - platform.preferences().retentionDays * DAY);
  const removed = ledger.runs.prune(cutoff, RUNS_AT_ONCE);
  if (removed > 0) changes.announce('runs', 'status');
  if (removed === RUNS_AT_ONCE) return now + SECOND;
  ledger.batches.prune(cutoff);
  pruneChats(context, cutoff);
  ledger.days.prune(dayOf(now - FIGURES_KEPT, clock.timeZone()));
  ledger.state.set('pruned-at', instant(now));
  return now + DAY;
}
