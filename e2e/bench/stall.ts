import { readMain, type App } from '../harness/index.ts';
import { note } from './beside/compare.ts';

export const STALL_GOAL = 50;

interface Stalls {
  /** The longest gap between two turns of the event loop, and how much of it main spent computing. */
  longest: { ms: number; computing: number };
  timer: NodeJS.Timeout;
}

declare global {
  /** In main, while it is measured. */
  var stalls: Stalls | undefined;
}

/** The longest time, in milliseconds, for which main's event loop could not turn while `work` ran. */
export async function longestStall({ electron }: App, work: () => Promise<unknown>): Promise<number> {
  await readMain(() => electron.evaluate(watchStalls));
  await work();
  const { ms = NaN, computing = NaN } = await readMain(() =>
    electron.evaluate(() => {
      clearInterval(globalThis.stalls?.timer);
      return { ...globalThis.stalls?.longest };
    }),
  );
  // The rest of a stall is spent waiting, for a core or for the disk.
  if (ms > STALL_GOAL) note('A stall, and main’s own processor time in it', [ms, computing], 'ms');
  return ms;
}

/** Runs in main. */
function watchStalls(): void {
  const read = () => {
    const { user, system } = process.threadCpuUsage();
    return { ms: performance.now(), computing: (user + system) / 1000 };
  };
  let before = read();
  clearInterval(globalThis.stalls?.timer);
  const own: Stalls = {
    longest: { ms: 0, computing: 0 },
    timer: setInterval(() => {
      const now = read();
      const gap = { ms: now.ms - before.ms, computing: now.computing - before.computing };
      if (gap.ms > own.longest.ms) own.longest = gap;
      before = now;
    }, 1),
  };
  globalThis.stalls = own;
}
