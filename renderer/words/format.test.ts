import { expect, test, vi } from 'vitest';
import { clockTime, compact, cost, listed, momentIn, percent, size } from './format.ts';

test('times follow a laptop into a zone whose winter has the offset of the last one’s summer', () => {
  vi.stubEnv('TZ', 'Europe/London');
  expect(clockTime('2026-07-01T12:00:00Z')).toBe('13:00:00');
  vi.stubEnv('TZ', 'Europe/Berlin');
  expect(clockTime('2026-01-01T12:00:00Z')).toBe('13:00:00');
  expect(momentIn('2026-01-01T12:00:00Z', 'Asia/Tokyo')).toBe('Thu, Jan 1, 21:00');
});

test('formats that are kept do not stand in for each other', () => {
  expect([compact(1500), percent(0.5), cost(2), size(1500), size(2e6), listed(['a', 'b'])]).toEqual([
    '1.5K',
    '50%',
    '$2.00',
    '1.5 kB',
    '2 MB',
    'a and b',
  ]);
});
