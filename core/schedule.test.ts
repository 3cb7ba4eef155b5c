import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { DAY, instant } from './basics.ts';
import { checkTiming, MOST_SLOTS_COUNTED, nextSlots, quietUntil, slotsBetween } from './schedule.ts';
import { seeded } from './testing/seeded.ts';

const next = (schedule, tz, from, count) => nextSlots({ schedule, tz }, Date.parse(from), count).map(instant);

test('T5: a repeated hour and a missing hour each give one slot that day', () => {
  expect(next('30 1 * * *', 'America/New_York', '2026-10-31T12:00Z', 2)).toEqual([
    '2026-11-01T05:30:00.000Z',
    '2026-11-02T06:30:00.000Z',
  ]);
  expect(next('30 2 * * *', 'America/New_York', '2027-03-13T12:00Z', 2)).toEqual([
    '2027-03-14T07:00:00.000Z',
    '2027-03-15T06:30:00.000Z',
  ]);
});

test.each([
  ['61 * * * *', 'UTC', 'schedule'],
  ['* * * * * *', 'UTC', 'schedule'],
  ['every day', 'UTC', 'schedule'],
  ['', 'UTC', 'schedule'],
  ['2030-01-01T10:00:00', 'UTC', 'schedule'],
  ['0 0 30 2 *', 'UTC', 'schedule'],
  ['0 10 * * *', 'Mars/Olympus', 'tz'],
])('“%s” in %s is refused at %s, with a fix', (schedule, tz, path) => {
  expect(() => checkTiming({ schedule, tz }, 0)).toThrow(
    expect.objectContaining({
      problem: expect.objectContaining({ kind: 'invalid', path, fix: expect.any(String) }),
    }),
  );
});

test('a year of missed minutes is not walked, and still ends at the right slot', () => {
  const from = Date.parse('2027-01-01T00:00Z');
  expect(slotsBetween({ schedule: '* * * * *', tz: 'UTC' }, from, from + 365 * DAY + 30_000)).toEqual({
    first: from + 60_000,
    last: from + 365 * DAY,
    count: MOST_SLOTS_COUNTED,
  });
});

test.each([
  ['2027-01-04T21:59Z', undefined],
  ['2027-01-04T22:00Z', '2027-01-05T07:00Z'],
  ['2027-01-05T06:59Z', '2027-01-05T07:00Z'],
  ['2027-01-05T07:00Z', undefined],
])('quiet hours from 22:00 to 07:00, at %s, end at %s', (now, end) => {
  expect(quietUntil({ from: '22:00', to: '07:00' }, 'UTC', Date.parse(now))).toBe(end && Date.parse(end));
});

test('however a span is cut, each slot falls in exactly one part, also when the clocks change', async () => {
  const timing = fc.record({
    schedule: fc.constantFrom(
      '30 1 * * *',
      '30 2 * * *',
      '0 10 * * 1-5',
      '15 * * * *',
      '0 */6 * * *',
      '0,30 2,3 * * *',
      '0 0 * * *',
    ),
    tz: fc.constantFrom(
      'America/New_York',
      'Europe/Berlin',
      'Australia/Lord_Howe',
      'America/Santiago',
      'Asia/Shanghai',
    ),
  });
  const start = fc
    .constantFrom('2026-10-31', '2027-03-13', '2026-10-24', '2027-03-27', '2027-04-03', '2026-10-03')
    .map(Date.parse);
  const cut = fc.integer({ min: 0, max: 2 * 24 * 12 }).map((step) => step * 5 * 60_000);
  await fc.assert(
    fc.property(timing, start, cut, (timing, start, cut) => {
      const count = (from, to) => slotsBetween(timing, from, to)?.count ?? 0;
      const end = start + 2 * DAY;
      expect(count(start, start + cut) + count(start + cut, end)).toBe(count(start, end));
      const [first, second] = nextSlots(timing, start + cut, 2).map(Number);
      expect(first).toBeGreaterThan(start + cut);
      expect(second).toBeGreaterThan(first);
    }),
    seeded(100),
  );
});
