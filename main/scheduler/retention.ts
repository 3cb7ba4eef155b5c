import { DAY, instant, SECOND } from '../../core/basics.ts';
import { hasEnded, loopIdOf } from '../../core/goals/goal.ts';
import { ONE_OFF_LOOP } from '../../core/loops/topics.ts';
import { dayOf } from '../../core/schedule.ts';
import { hasCapability } from '../accounts/registry.ts';
import { pruneChats } from '../bots/tend.ts';
import type { Context } from '../context.ts';
import { kindNamed } from '../loops/kinds.ts';

/** Main must stay responsive, so a great many old rows go a few at a time. */
const AT_ONCE = 200;
const FIGURES_KEPT = 400 * DAY;
const GOAL_ENTRIES_KEPT = 200;
/** How long a loop remembers an item that it has moved past. */
const WINDOW = 90 * DAY;

/** Removes old history, once a day. What awaits review stays. Returns when it is next due. */
export function pruneHistory(context: Context): number {
  const { ledger, clock, platform, changes, loops } = context;
  const now = clock.now();
  const prunedAt = Date.parse(ledger.state.get('pruned-at') ?? instant(0));
  // Both ways, or a clock that was once far ahead would stop this until then.
  if (Math.abs(now - prunedAt) < DAY) return prunedAt + DAY;

  const cutoff = instant(now - platform.preferences().retentionDays * DAY);
  const removed = ledger.runs.prune(cutoff, AT_ONCE);
  if (removed > 0) changes.announce('runs', 'status');
  const sweeps = [
    () => removed,
    () => ledger.goals.pruneEntries(cutoff, GOAL_ENTRIES_KEPT, AT_ONCE),
    () => ledger.handled.dateNew(now, AT_ONCE),
    ...ledger.handled.loops().flatMap((loop) => handledSweeps(context, loop)),
    () => ledger.handled.dropSummaries(cutoff, AT_ONCE),
  ];
  if (sweeps.some((sweep) => ledger.transaction(sweep) === AT_ONCE)) return now + SECOND;

  ledger.batches.prune(cutoff);
  pruneChats(context, cutoff);
  for (const { id, kind } of loops.all()) {
    const { hints } = kindNamed(kind);
    if (hints) ledger.memory.keepNewest(id, hints.prefix, hints.kept);
  }
  ledger.openedChanges.prune(instant(now - FIGURES_KEPT));
  ledger.days.prune(dayOf(now - FIGURES_KEPT, clock.timeZone()));
  ledger.state.set('pruned-at', instant(now));
  return now + DAY;
}

/** Age counts from the last that the loop saw, not from now, so a pause or an outage forgets nothing. */
function handledSweeps({ ledger, loops, clock }: Context, id: string): (() => number)[] {
  const loop = loops.get(id);
  const behind = (prefix: string) => () => ledger.handled.prune(id, prefix, WINDOW, clock.now(), AT_ONCE);
  if (loop) {
    // Each mailbox has a window of its own.
    const mailboxes = loop.use.filter((account) => hasCapability(ledger, account, 'mail'));
    const { passingKeys = [] } = kindNamed(loop.kind);
    return [...mailboxes.map((account) => `${account}/`), ...passingKeys].map(behind);
  }
  if (id === ONE_OFF_LOOP) return [behind('')];
  const hasEndedGoal = ledger.goals.all().some((goal) => loopIdOf(goal.id) === id && hasEnded(goal));
  return hasEndedGoal ? [() => ledger.handled.forget(id, AT_ONCE)] : [];
}
