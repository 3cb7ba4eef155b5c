import { expect, test } from 'vitest';
import { spareMemory } from './spare-memory.ts';

test('shrinks the heap once things are quiet, never while busy, and only if it has grown', () => {
  const timers = new Set<() => void>();
  const clock = { after: (_, action) => (timers.add(action), () => void timers.delete(action)) };
  const state = { size: 20e6, isBusy: true, shrunk: 0 };
  const heap = { size: () => state.size, shrink: () => void (state.shrunk++, (state.size = 10e6)) };
  const stir = spareMemory(clock, heap, () => state.isBusy);
  function afterQuiet(changes) {
    Object.assign(state, changes);
    stir();
    stir();
    expect(timers.size).toBe(1);
    for (const action of timers) action();
    return state.shrunk;
  }

  expect(afterQuiet({})).toBe(0);
  expect(afterQuiet({ isBusy: false })).toBe(1);
  expect(afterQuiet({ size: 10.1e6 })).toBe(1);
  expect(afterQuiet({ size: 15e6 })).toBe(2);
});
