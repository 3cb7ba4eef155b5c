import { getHeapStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { SECOND } from '../../core/basics.ts';
import type { Clock } from '../platform.ts';

const QUIET = 3 * SECOND;
const WORTH_A_PAUSE = 1_000_000;

export interface Heap {
  /** The bytes that it holds of the system's memory. */
  size(): number;
  shrink(): void;
}

/**
 * V8 gives memory back when a page goes idle, and main is no page: it would keep all that its busiest
 * minute needed. Shrinking halts main for a moment, so it waits until nothing has happened for a while.
 * Returns the function to call whenever something does happen.
 */
export function spareMemory(clock: Pick<Clock, 'after'>, heap: Heap, isBusy: () => boolean): () => void {
  let cancel: (() => void) | undefined;
  let smallest = 0;

  function shrink(): void {
    if (isBusy() || heap.size() - smallest < WORTH_A_PAUSE) return;
    heap.shrink();
    smallest = heap.size();
  }
  return () => {
    cancel?.();
    cancel = clock.after(QUIET, shrink);
  };
}

/**
 * Little in main runs long enough to gain by V8's last compiler, whose own code stays in memory once it is used.
 * The tier below it must stay: without that, main's stalls are a third longer.
 */
export function doWithoutTurbofan(): void {
  setFlagsFromString('--no-turbofan');
}

export const v8Heap: Heap = {
  size: () => getHeapStatistics().total_physical_size,
  shrink() {
    // Only a context that is made while the flag is on has `gc`. An ordinary collection frees no pages.
    setFlagsFromString('--expose-gc');
    runInNewContext("gc({ type: 'major', execution: 'sync', flavor: 'last-resort' })");
    setFlagsFromString('--no-expose-gc');
  },
};
