import type { IntervalHistogram } from 'node:perf_hooks';
import { readMain, type App } from '../harness/index.ts';

export const STALL_GOAL = 50;

declare global {
  /** In main, while it is measured. */
  var loopDelays: IntervalHistogram | undefined;
}

/** The longest time, in milliseconds, for which main's event loop could not turn while `work` ran. */
export async function longestStall({ electron }: App, work: () => Promise<unknown>): Promise<number> {
  await readMain(() =>
    electron.evaluate(() => {
      globalThis.loopDelays?.disable();
      globalThis.loopDelays = process
        .getBuiltinModule('node:perf_hooks')
        .monitorEventLoopDelay({ resolution: 1 });
      globalThis.loopDelays.enable();
    }),
  );
  await work();
  return readMain(() =>
    electron.evaluate(() => {
      globalThis.loopDelays?.disable();
      return (globalThis.loopDelays?.max ?? NaN) / 1e6;
    }),
  );
}
