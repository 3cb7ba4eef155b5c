import { setImmediate } from 'node:timers/promises';

/** Lets all else that waits have its turn, between two long pieces of work. */
export async function nextTurn(): Promise<void> {
  // One alone may come before the timers that are due.
  await setImmediate();
  await setImmediate();
}
