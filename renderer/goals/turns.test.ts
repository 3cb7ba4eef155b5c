import { expect, test } from 'vitest';
import { happenings } from './turns.ts';

test('each decision gets its own result, side by side, after an interruption and across a page’s edge', () => {
  const entries = [
    ['result', 1],
    ['decision', 2],
    ['decision', 3],
    ['result', 3],
    ['gate'],
    ['result', 2],
    ['decision', 2],
    ['decision'],
    ['result', 2],
    ['decision', 4],
  ].map(([kind, fence], seq) => ({ kind, fence, seq }));

  expect(happenings(entries).map(({ first, result }) => [first.seq, result?.seq])).toEqual([
    [9, undefined],
    [7, undefined],
    [6, 8],
    [4, undefined],
    [2, 3],
    [1, 5],
    [0, 0],
  ]);
});
