import { HOUR, instant, MINUTE } from '../../core/basics.ts';
import { plural, t } from '../../core/i18n/index.ts';
import type { LoopConfig } from '../../core/loop-config.ts';
import { nextSlots, slotsBetween, type SlotRange } from '../../core/schedule.ts';
import type { Context } from '../context.ts';
import type { Cursor } from '../ledger/cursors.ts';
import { isWholeRun, type Run } from '../ledger/runs.ts';
import { changeRun, createRun } from '../runs/record.ts';
import { giveBackSlots, runIdOf, withoutEarly } from './early-slots.ts';
import { pauseEnd } from './pause.ts';

const LATE = 5 * MINUTE;

/** Gives every slot that has come due a run that stands for it. Returns when the next slot is. */
export function claimSlots(context: Context): number {
  const { ledger, loops } = context;
  const cursors = new Map(ledger.cursors.all().map((cursor) => [cursor.loop, cursor]));
  const scheduled = loops.all().filter(({ schedule }) => schedule !== '');
  const next = scheduled.map((loop) => {
    const { nextAt } = ledger.transaction(() => advance(context, loop, cursors.get(loop.id)));
    cursors.delete(loop.id);
    return nextAt ? Date.parse(nextAt) : Infinity;
  });
  // A loop that is added again later starts afresh.
  for (const removed of cursors.keys()) ledger.cursors.remove(removed);
  return Math.min(...next);
}

/** The claim and the cursor commit together, so a slot is neither lost nor claimed twice. */
function advance(context: Context, loop: LoopConfig, cursor: Cursor | undefined): Cursor {
  const { ledger, clock, changes } = context;
  const now = clock.now();
  const timing = { schedule: loop.schedule, tz: loop.tz ?? clock.timeZone() };
  const isDue = cursor?.nextAt !== undefined && Date.parse(cursor.nextAt) <= now;
  const isCurrent = cursor?.schedule === timing.schedule && cursor.tz === timing.tz;
  // A clock that was far ahead and has been put right must not silence the loop until then.
  if (isCurrent && !isDue && Date.parse(cursor.through) < now + HOUR) return cursor;

  // Slots that passed belong to the schedule that held then. A new loop or schedule waits for its first.
  if (isDue) {
    const from = Date.parse(cursor.through);
    const pausedThrough = Math.max(from, Math.min(now, pauseEnd(context, loop.id) - 1));
    const skipped = withoutEarly(context, cursor, slotsBetween(cursor, from, pausedThrough));
    const due = withoutEarly(context, cursor, slotsBetween(cursor, pausedThrough, now));
    if (skipped) skip(context, loop, skipped, t('Skipped while paused.'));
    if (due) claim(context, loop, due);
  }
  if (cursor && cursor.through > instant(now)) giveBackSlots(context, cursor);
  changes.announce('status');
  const reached = [cursor?.reached, cursor?.through]
    .filter((time) => time !== undefined)
    .toSorted()
    .at(-1);
  const [nextAt] = nextSlots(timing, now, 1);
  return ledger.cursors.put({
    loop: loop.id,
    ...timing,
    wakeAt: cursor?.wakeAt,
    through: instant(now),
    reached: reached && reached > instant(now) ? reached : undefined,
    nextAt: nextAt && instant(nextAt),
  });
}

function claim(context: Context, loop: LoopConfig, range: SlotRange): void {
  const open = context.ledger.runs.open(loop.id).find((run) => isWholeRun(run) && !run.rehearse);
  if (open?.status === 'running')
    skip(context, loop, range, t('Skipped, because the run before was still going.'));
  else if (open) changeRun(context, open.id, { slots: merge(open.slots, range), finished: 0 });
  else record(context, loop, range, { reason: dueSentence(range, context.clock.now()) });
}

/** Slots that are skipped one after another for one reason share one record. */
function skip(context: Context, loop: LoopConfig, range: SlotRange, reason: string): void {
  const [last] = context.ledger.runs.list({ loop: loop.id, limit: 1 });
  const endedAt = instant(context.clock.now());
  if (last?.status === 'skipped' && last.reason === reason) {
    changeRun(context, last.id, { slots: merge(last.slots, range), endedAt });
  } else {
    record(context, loop, range, { status: 'skipped', reason, endedAt });
  }
}

/** The id derives from the loop and the slot, so a clock that is set back fires nothing twice. */
function record(
  context: Context,
  loop: LoopConfig,
  range: SlotRange,
  start: Pick<Run, 'reason'> & Partial<Run>,
): void {
  const id = runIdOf(loop.id, range.first);
  if (context.ledger.runs.get(id)) return;
  createRun(context, loop, { ...start, id, trigger: 'schedule', slots: merge(undefined, range) });
}

function merge(slots: Run['slots'], { first, last, count }: SlotRange): Run['slots'] {
  const ends = slots ? [first, last, Date.parse(slots.first), Date.parse(slots.last)] : [first, last];
  return {
    first: instant(Math.min(...ends)),
    last: instant(Math.max(...ends)),
    count: (slots?.count ?? 0) + count,
  };
}

function dueSentence({ first, count }: SlotRange, now: number): string {
  if (count === 1 && now - first < LATE) return t('Its time has come.');
  return plural(
    count,
    'Catching up on {{count}} missed slot.',
    'Catching up on {{count}} missed slots, in one run.',
  );
}
