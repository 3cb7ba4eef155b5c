/** A clock that moves only when a test moves it. */
export function testClock(start: string, zone = 'UTC') {
  let now = Date.parse(start);
  const timers = new Set<{ at: number; action: () => void }>();
  const clock = {
    zone,
    timersSet: 0,
    now: () => now,
    timeZone: () => clock.zone,
    after(milliseconds: number, action: () => void) {
      const timer = { at: now + milliseconds, action };
      clock.timersSet++;
      timers.add(timer);
      return () => void timers.delete(timer);
    },
    /** Moves the wall clock with no timer firing, as sleep does. */
    jumpTo(time: string) {
      now = Date.parse(time);
    },
    /** Moves the wall clock and leaves each timer as long to go as it had, as setting the clock does. */
    shift(milliseconds: number) {
      now += milliseconds;
      for (const timer of timers) timer.at += milliseconds;
    },
    pending: () => timers.size,
    /** Fires the earliest timer that is due by `limit`, or else moves to `limit` and returns false. */
    step(limit: number) {
      const [first] = [...timers].filter(({ at }) => at <= limit).sort((a, b) => a.at - b.at);
      now = Math.max(now, first?.at ?? limit);
      if (!first) return false;
      timers.delete(first);
      first.action();
      return true;
    },
  };
  return clock;
}
