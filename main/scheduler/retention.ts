import { DAY, instant, SECOND } from '../../core/basics.ts';
import { BOT_KIND } from '../../core/bots/settings.ts';
import { hasEnded, loopIdOf } from '../../core/goals/goal.ts';
import { ONE_OFF_LOOP } from '../../core/loops/topics.ts';
import { dayOf } from '../../core/schedule.ts';
import { hasCapability } from '../accounts/registry.ts';
import { pruneChats } from '../bots/tend.ts';
import type { Context } from '../context.ts';

/** Main must stay responsive, so a great many old rows go a few at a time. */
const AT_ONCE = 200;
const FIGURES_KEPT = 400 * DAY;
const GOAL_ENTRIES_KEPT = 200;
/** Notes that only help: a branch's last green commit, a meeting's last brief, a review's findings, a cut-off fix. */
const HINTS: Readonly<Record<string, { prefix: string; kept: number }>> = {
  'ci-doctor': { prefix: 'green/', kept: 1000 },
  'meeting-prep': { prefix: 'history/', kept: 1000 },
  'mr-review': { prefix: 'notes/', kept: 500 },
  issues: { prefix: 'checkpoint/', kept: 100 },
};

/**
 * These kinds look at a window of time that only moves forward, and is far shorter than `WINDOW`. An issue,
 * a merge request or a pipeline can come back after any time, so other kinds remember each for good.
 */
const LOOK_ONLY_FORWARD = new Set([BOT_KIND, 'daily-digest', 'meeting-prep', 'rss', 'stale-work', 'topics']);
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
    const hints = HINTS[kind];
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
  // Each mailbox has a window of its own.
  const mailboxes = (loop?.use ?? [])
    .filter((account) => hasCapability(ledger, account, 'mail'))
    .map((account) => `${account}/`);
  if (loop?.kind === 'inbox') return [...mailboxes, 'digest/'].map(behind);
  if (loop?.kind === 'custom') return ['clock', 'event/', ...mailboxes].map(behind);
  // It keeps its own list of the tags that have had their notes.
  if (loop?.kind === 'release-notes') return [behind('')];
  if (id === ONE_OFF_LOOP || LOOK_ONLY_FORWARD.has(loop?.kind ?? '')) return [behind('')];
  const hasEndedGoal = !loop && ledger.goals.all().some((goal) => loopIdOf(goal.id) === id && hasEnded(goal));
  return hasEndedGoal ? [() => ledger.handled.forget(id, AT_ONCE)] : [];
}
