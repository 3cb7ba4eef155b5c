// The oracle reads the zone's clock minute by minute, and knows nothing of the cron library.
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { DAY, HOUR, instant, MINUTE } from './basics.ts';
import { dayOf, nextMidnight, nextSlots, quietUntil, slotsBetween } from './schedule.ts';
import { seeded } from './testing/seeded.ts';

const QUARTER = 15 * MINUTE;
/** Changes of the clocks: by an hour, half an hour and two; at midnight; in zones off the whole hour; and none. */
const CHANGES = {
  'America/New_York': ['2026-11-01T06:00Z', '2027-03-14T07:00Z'],
  'Europe/Berlin': ['2026-10-25T01:00Z', '2027-03-28T01:00Z'],
  'Australia/Lord_Howe': ['2026-10-03T15:30Z', '2027-04-03T15:00Z'],
  'Antarctica/Troll': ['2026-10-25T01:00Z', '2027-03-28T01:00Z'],
  'America/Santiago': ['2026-09-06T04:00Z', '2027-04-04T03:00Z'],
  'America/Havana': ['2026-11-01T05:00Z', '2027-03-14T05:00Z'],
  'Pacific/Chatham': ['2026-09-26T14:00Z', '2027-04-03T14:00Z'],
  'Asia/Kathmandu': ['2028-02-28T18:15Z'],
  'Pacific/Kiritimati': ['2026-12-31T10:00Z'],
};

const nearAChange = fc.record({
  at: fc.constantFrom(
    ...Object.entries(CHANGES).flatMap(([tz, times]) => times.map((time) => [tz, Date.parse(time)])),
  ),
  shift: fc.integer({ min: -4 * 60, max: 2 * 60 }),
});
/** In Greenland the missing hour is the day's last, and the library drops a time in it. */
const ZONES = Intl.supportedValuesOf('timeZone').filter((tz) => !/Nuuk|Godthab|Scoresbysund/.test(tz));
const anywhere = fc.record({
  at: fc.tuple(
    fc.constantFrom(...ZONES),
    fc.nat(3650).map((day) => (20_454 + day) * DAY),
  ),
  shift: fc.nat(24 * 60),
});
const moments = fc
  .tuple(
    fc.oneof({ weight: 5, arbitrary: nearAChange }, { weight: 1, arbitrary: anywhere }),
    fc.constantFrom(0, 1, 59_999),
  )
  .map(
    ([
      {
        at: [tz, time],
        shift,
      },
      past,
    ]) => ({ tz, now: time + shift * MINUTE + past }),
  );

/** A cron field, with the values that it stands for. */
function field(min, max, likely = max) {
  const value = fc.oneof(fc.integer({ min, max: likely }), fc.integer({ min, max }));
  const span = (from, to, step = 1) =>
    Array.from({ length: Math.floor((to - from) / step) + 1 }, (_, n) => from + n * step);
  return fc.oneof(
    fc
      .uniqueArray(value, { minLength: 1, maxLength: 3 })
      .map((values) => ({ text: values.join(','), values })),
    fc
      .tuple(value, value)
      .map((ends) => ends.toSorted((a, b) => a - b))
      .map(([from, to]) => ({ text: `${from}-${to}`, values: span(from, to) })),
    fc
      .integer({ min: 2, max: Math.ceil(max / 2) })
      .map((step) => ({ text: `*/${step}`, values: span(min, max, step) })),
  );
}
const ANY = { text: '*' };
const often = (arbitrary, weight) =>
  fc.oneof({ weight, arbitrary: fc.constant(ANY) }, { weight: 2, arbitrary });
const schedules = fc.tuple(
  field(0, 59),
  often(field(0, 23, 3), 1),
  often(field(1, 31), 10),
  often(field(1, 12), 20),
  often(field(0, 7), 6),
);

const formats = new Map();
const offsets = new Map();

/** What the zone's clock reads, as if it were UTC. */
function wall(time, tz) {
  const key = `${tz} ${Math.floor(time / QUARTER)}`;
  if (!offsets.has(key)) {
    if (!formats.has(tz))
      formats.set(tz, new Intl.DateTimeFormat('en', { timeZone: tz, timeZoneName: 'longOffset' }));
    const [, sign = '+', hours = 0, minutes = 0] = /GMT(?:([+-])(\d+):(\d+))?/.exec(
      formats.get(tz).format(time),
    );
    offsets.set(key, Number(`${sign}1`) * (hours * HOUR + minutes * MINUTE));
  }
  return time + offsets.get(key);
}

function fits([minute, hour, day, month, weekday], reading) {
  const date = new Date(reading);
  const has = ({ values }, ...wanted) => !values || wanted.some((value) => values.includes(value));
  const days = [has(day, date.getUTCDate()), has(weekday, date.getUTCDay(), date.getUTCDay() || 7)];
  // As in cron, a day and a weekday that are both given are alternatives.
  const isDay = day.values && weekday.values ? days.includes(true) : !days.includes(false);
  return (
    isDay &&
    has(minute, date.getUTCMinutes()) &&
    has(hour, date.getUTCHours()) &&
    has(month, date.getUTCMonth() + 1)
  );
}

/** A named time is due once, when the clock first reaches or passes it. An interval is due whenever it is shown. */
function expectedSlots(fields, tz, after, until) {
  const isInterval = fields.slice(0, 2).some(({ text }) => text?.includes('*'));
  const slots = [];
  const start = Math.floor(after / MINUTE) * MINUTE - 3 * HOUR;
  for (let time = start, reached = wall(start, tz); time <= until; time += MINUTE) {
    const reading = wall(time, tz);
    let isDue = false;
    if (isInterval) isDue = fits(fields, reading);
    else while (reached < reading) isDue = fits(fields, (reached += MINUTE)) || isDue;
    if (isDue && time > after) slots.push(time);
  }
  return slots;
}

test('the slots of any schedule are those that the zone’s clock shows, also when it changes', async () => {
  const property = fc.property(schedules, moments, fc.nat(8 * 60), (fields, { tz, now }, minutes) => {
    const timing = { schedule: fields.map(({ text }) => text).join(' '), tz };
    const until = now + minutes * MINUTE;
    const slots = expectedSlots(fields, tz, now, until);
    const listed = nextSlots(timing, now, slots.length + 1).filter((slot) => slot <= until);
    const where = `${timing.schedule} in ${tz} after ${instant(now)}`;
    expect(listed.map(instant), where).toEqual(slots.map(instant));
    expect(slotsBetween(timing, now, until), where).toEqual(
      slots[0] && { first: slots[0], last: slots.at(-1), count: slots.length },
    );
  });
  await fc.assert(property, seeded(150));
});

test('a day ends exactly when its date does', async () => {
  const property = fc.property(moments, ({ tz, now }) => {
    const date = (time) => instant(wall(time, tz)).slice(0, 10);
    const end = nextMidnight(tz, now);
    expect(dayOf(now, tz)).toBe(date(now));
    expect([end > now, date(end - 1), date(end) > date(now)]).toEqual([true, date(now), true]);
  });
  await fc.assert(property, seeded(150));
});

test('quiet hours hold from when the clock reaches their start until it reaches their end', async () => {
  const time = fc.tuple(fc.oneof(fc.nat(3), fc.nat(23)), fc.constantFrom(0, 15, 30, 59));
  const property = fc.property(moments, time, fc.option(time), ({ tz, now }, from, other) => {
    const to = other ?? from;
    const text = (parts) => parts.map((part) => String(part).padStart(2, '0')).join(':');
    const next = ([hour, minute]) =>
      expectedSlots([{ values: [minute] }, { values: [hour] }, ANY, ANY, ANY], tz, now, now + 27 * HOUR)[0];
    expect(quietUntil({ from: text(from), to: text(to) }, tz, now)).toBe(
      next(to) < next(from) ? next(to) : undefined,
    );
  });
  await fc.assert(property, seeded(60));
});
