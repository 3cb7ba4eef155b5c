import { awakeTimer } from '../../core/awake-time.ts';
import { SECOND } from '../../core/basics.ts';

const SLICE = SECOND / 4;
/** A busy machine delays a timer by less than this. */
const SHORTEST_SLEEP = 10 * SECOND;

/** Runs an action once the process has been awake for so long, and returns a function that cancels it. */
export const afterAwake = awakeTimer((milliseconds, action) => {
  const timer = setTimeout(action, milliseconds);
  return () => clearTimeout(timer);
}, SLICE);

/** Tells whether the process has been asleep or suspended since this call. No timer fires meanwhile. */
export function watchSleep(): { slept(): boolean; stop(): void } {
  let slept = false;
  let watching = true;
  let lastTick = Date.now();
  // On waking, a broken connection can be reported before the next tick fires.
  const look = () => (slept ||= watching && Date.now() - lastTick >= SHORTEST_SLEEP);
  const ticks = setInterval(() => {
    look();
    lastTick = Date.now();
  }, SECOND);
  return {
    slept: look,
    stop() {
      look();
      watching = false;
      clearInterval(ticks);
    },
  };
}
