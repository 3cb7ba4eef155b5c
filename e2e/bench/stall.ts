import type { App } from '../harness/index.ts';

export const STALL_GOAL = 50;

/** The longest time, in milliseconds, for which main's event loop could not turn while `work` ran. */
export async function longestStall({ electron }: App, work: () => Promise<unknown>): Promise<number> {
  const delays = await electron.evaluateHandle(() => {
    const histogram = process.getBuiltinModule('node:perf_hooks').monitorEventLoopDelay({ resolution: 1 });
    histogram.enable();
    return histogram;
  });
  await work();
  return delays.evaluate((histogram) => {
    histogram.disable();
    return histogram.max / 1e6;
  });
}
