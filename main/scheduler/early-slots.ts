import { instant } from '../../core/basics.ts';
import { nextSlots, slotsBetween, type SlotRange } from '../../core/schedule.ts';
import type { Context } from '../context.ts';
import type { Cursor } from '../ledger/cursors.ts';
import { changeRun } from '../runs/record.ts';

// When the clock is set back, slots that have a record lie ahead again. The one that a run is named after stays
// its own, so nothing fires twice. The rest are given back, or a clock that was a year ahead would silence a year.

const MOST_RUNS = 1000;

export function runIdOf(loop: string, slot: number): string {
  return `${loop}-${instant(slot).replace(/:00\.000|[-:]/g, '')}`;
}

export function giveBackSlots(context: Context, cursor: Cursor): void {
  const { ledger, clock } = context;
  const { loop } = cursor;
  const now = clock.now();
  const later = ledger.runs.list({ loop, since: instant(now), limit: MOST_RUNS });
  const runs = new Map([...ledger.runs.open(loop), ...later].map(({ id, slots }) => [id, slots]));
  for (const [id, slots] of runs) {
    if (!slots || slots.last <= instant(now)) continue;
    const first = Date.parse(slots.first);
    const isOwn = (slot: number): boolean => runIdOf(loop, slot) === id;
    const passed = slotsIn(cursor, slotsBetween(cursor, first - 1, now));
    const kept = [...new Set([...passed, first, Date.parse(slots.last)])].filter(
      (slot) => isOwn(slot) || (slot <= now && !ledger.runs.get(runIdOf(loop, slot))),
    );
    const last = kept.at(-1);
    if (slots.count > 1 || last === undefined)
      changeRun(context, id, {
        slots:
          last === undefined
            ? undefined
            : { first: instant(Math.min(...kept)), last: instant(last), count: kept.length },
      });
  }
}

/** The range without the slots that were reached once before and kept their run. */
export function withoutEarly(
  { ledger }: Context,
  cursor: Cursor,
  range: SlotRange | undefined,
): SlotRange | undefined {
  if (!range || cursor.reached === undefined) return range;
  const all = slotsIn(cursor, range);
  const left = all.filter((slot) => !ledger.runs.get(runIdOf(cursor.loop, slot)));
  const [first] = left;
  // A very long range is counted only in part, and its end is not among these.
  const last = all.includes(range.last) ? left.at(-1) : range.last;
  return first === undefined || last === undefined ? undefined : { first, last, count: left.length };
}

function slotsIn(cursor: Cursor, range: SlotRange | undefined): number[] {
  return range ? nextSlots(cursor, range.first - 1, range.count).map((slot) => slot.getTime()) : [];
}
