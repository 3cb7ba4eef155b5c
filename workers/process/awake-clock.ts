import { SECOND } from '../../core/basics.ts';

const TICK = 250;
/** A busy machine delays a timer by less than this. */
const SHORTEST_SLEEP = 10 * SECOND;

/** Calls `onTick` with the wall time since the last tick. No tick fires while the Mac sleeps. */
function tick(every: number, onTick: (gap: number) => void): { gap(): number; stop(): void } {
  let last = Date.now();
  const gap = () => Date.now() - last;
  const timer = setInterval(() => {
    const passed = gap();
    last += passed;
    onTick(passed);
  }, every);
  return { gap, stop: () => clearInterval(timer) };
}

/**
 * Runs `action` once the process has been awake for this long, and returns a function that cancels it.
 * It counts ticks, so a night's sleep costs one tick and a change of the clock costs none.
 */
export function afterAwake(milliseconds: number, action: () => void): () => void {
  if (milliseconds === Infinity) return () => undefined;
  let ticksLeft = Math.max(1, Math.ceil(milliseconds / TICK));
  const { stop } = tick(milliseconds / ticksLeft, () => {
    if (--ticksLeft > 0) return;
    stop();
    action();
  });
  return stop;
}

/** Tells whether the process has been asleep or suspended since this call. */
export function watchSleep(): { slept(): boolean; stop(): void } {
  let slept = false;
  let watching = true;
  const ticks = tick(SECOND, (gap) => (slept ||= gap >= SHORTEST_SLEEP));
  // On waking, a broken connection can be reported before the next tick fires.
  const look = () => (slept ||= watching && ticks.gap() >= SHORTEST_SLEEP);
  return {
    slept: look,
    stop() {
      look();
      watching = false;
      ticks.stop();
    },
  };
}
