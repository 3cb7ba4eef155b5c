/** Starts a timer, and returns the function that cancels it. */
type After = (milliseconds: number, action: () => void) => () => void;

/**
 * Makes timers that count only the time awake, by waiting in slices. A slice counts the same however late it
 * ends, so a night's sleep costs one slice and a change of the clock costs none.
 */
export function awakeTimer(after: After, slice: number): After {
  return (milliseconds, action) => {
    if (milliseconds === Infinity) return () => undefined;
    let cancel: () => void;
    const wait = (left: number): void => {
      cancel = after(Math.min(left, slice), () => (left > slice ? wait(left - slice) : action()));
    };
    wait(milliseconds);
    return () => cancel();
  };
}
