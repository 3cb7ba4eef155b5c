import { Cron } from 'croner';
import { DAY, MINUTE } from './basics.ts';
import { t } from './i18n/index.ts';
import { fail } from './problem.ts';

/** Five-field cron, in an IANA zone. Without a zone it follows this computer's. */
export interface Timing {
  readonly schedule: string;
  readonly tz?: string | undefined;
}

/** The slots that passed in some span of time. */
export interface SlotRange {
  readonly first: number;
  readonly last: number;
  readonly count: number;
}

/** Counting costs time, and nobody needs the exact number of minutes in a long holiday. */
export const MOST_SLOTS_COUNTED = 1000;

const dayFormats = new Map<string, Intl.DateTimeFormat>();

/** The next slots strictly after `from`. Throws an `invalid` problem for a wrong schedule or zone. */
export function nextSlots(timing: Timing, from: number | Date, count: number): Date[] {
  return compile(timing).nextRuns(count, new Date(from));
}

/** Throws an `invalid` problem, with its `path`, unless the schedule is right and will ever be due. */
export function checkTiming(timing: Timing, now: number): void {
  if (nextSlots(timing, now, 1).length > 0) return;
  fail('invalid', t('The schedule “{{schedule}}” never comes due.', { schedule: timing.schedule }), {
    fix: t('Check its day and month.'),
    path: 'schedule',
  });
}

/** The slots after `after`, up to and including `until`. */
export function slotsBetween(timing: Timing, after: number, until: number): SlotRange | undefined {
  const cron = compile(timing);
  const slots = walk(cron, after, until, MOST_SLOTS_COUNTED);
  const [first] = slots;
  let last = slots.at(-1);
  if (first === undefined || last === undefined) return undefined;
  if (slots.length === MOST_SLOTS_COUNTED) last = lastSlot(cron, last, until);
  return { first, last, count: slots.length };
}

/** The first midnight after `now`. */
export function nextMidnight(tz: string, now: number): number {
  return nextTimeOfDay('00:00', tz, now);
}

/** The first moment after `now` at which the zone's clocks read `HH:MM`. */
export function nextTimeOfDay(time: string, tz: string, now: number): number {
  const [hour = 0, minute = 0] = time.split(':').map(Number);
  return nextSlots({ schedule: `${minute} ${hour} * * *`, tz }, now, 1)[0]?.getTime() ?? now + DAY;
}

/** When the quiet hours that hold at `now` end, or undefined outside them. */
export function quietUntil(
  hours: { from: string; to: string } | null,
  tz: string,
  now: number,
): number | undefined {
  if (!hours) return undefined;
  const end = nextTimeOfDay(hours.to, tz, now);
  return end < nextTimeOfDay(hours.from, tz, now) ? end : undefined;
}

/** YYYY-MM-DD in the zone. */
export function dayOf(time: number, tz: string): string {
  return dayFormat(tz).format(time);
}

/** Making a format is slow, and every tick needs one. Throws for a zone that does not exist. */
function dayFormat(timeZone: string): Intl.DateTimeFormat {
  const format = dayFormats.get(timeZone) ?? new Intl.DateTimeFormat('sv', { timeZone });
  dayFormats.set(timeZone, format);
  return format;
}

function walk(cron: Cron, after: number, until: number, limit: number): number[] {
  const slots: number[] = [];
  let slot = cron.nextRun(new Date(after));
  while (slot && slot.getTime() <= until && slots.length < limit) {
    slots.push(slot.getTime());
    slot = cron.nextRun(slot);
  }
  return slots;
}

/** Looks back from `until` over ever longer spans, so that a long gap is not walked in full. */
function lastSlot(cron: Cron, known: number, until: number): number {
  for (let span = MINUTE; ; span *= 2) {
    const from = Math.max(known, until - span);
    const found = walk(cron, from, until, Infinity).at(-1);
    if (found !== undefined || from === known) return found ?? known;
  }
}

function compile({ schedule, tz }: Timing): Cron {
  if (tz !== undefined && !isZone(tz)) {
    fail('invalid', t('“{{zone}}” is not a time zone.', { zone: tz }), {
      fix: t('Use a name such as Europe/Berlin or Asia/Shanghai.'),
      path: 'tz',
    });
  }
  // Croner reads a pattern with a colon as one date, which is no schedule.
  const cron = schedule.includes(':') ? undefined : tryCron(schedule.trim(), tz);
  return (
    cron ??
    fail('invalid', t('“{{schedule}}” is not a schedule.', { schedule }), {
      fix: t(
        'Give five fields: minute (0-59), hour (0-23), day (1-31), month (1-12) and weekday (0-7). “0 10 * * 1-5” is 10:00 on weekdays.',
      ),
      path: 'schedule',
    })
  );
}

function tryCron(pattern: string, timezone: string | undefined): Cron | undefined {
  try {
    // By default a list such as “30 2,14” would lose its slot in a missing hour, and repeat it in a doubled one.
    return new Cron(pattern, {
      mode: '5-part',
      fixedTimeRule: 'no-wildcard',
      ...(timezone ? { timezone } : {}),
    });
  } catch {
    return undefined;
  }
}

function isZone(timeZone: string): boolean {
  try {
    dayFormat(timeZone);
    return true;
  } catch {
    return false;
  }
}
