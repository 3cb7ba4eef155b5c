import { expect, test } from 'vitest';
import { liveValue } from './live-value.ts';

test('a burst of changes during a load costs one more, and ends on the newest answer', async () => {
  let loads = 0;
  const { store, reload } = liveValue(async () => ++loads);
  await Promise.all(Array.from({ length: 50 }, reload));
  expect(store.getState().data).toBe(2);
});

test('the old answer stays through a reload and a failure, and the problem clears with the next answer', async () => {
  const answers = [
    () => Promise.resolve('old'),
    () => Promise.reject(new Error('Gone.')),
    () => Promise.resolve('new'),
  ];
  const { store, reload } = liveValue(() => answers.shift()());
  const seen = [];
  store.subscribe(({ data, problem }) => seen.push([data, problem?.message]));
  for (let times = 0; times < 3; times += 1) await reload();
  expect(seen).toEqual([
    ['old', undefined],
    ['old', 'Gone.'],
    ['new', undefined],
  ]);
});

test('an answer that is the same again redraws nothing', async () => {
  const { store, reload } = liveValue(async () => ({ runs: [1] }));
  await reload();
  const before = store.getState();
  await reload();
  expect(store.getState()).toBe(before);
});
