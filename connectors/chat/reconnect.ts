import { setTimeout as sleep } from 'node:timers/promises';
import { MINUTE, SECOND } from '../../core/basics.ts';
import type { ChatListener } from '../../core/capabilities/chat.ts';
import { isTransient, toProblem } from '../../core/problem.ts';

const FIRST_WAIT = SECOND / 4;
const LONGEST_WAIT = 2 * MINUTE;
/** A connection that lasted this long was a good one, so the waits start over. */
const STEADY = 5 * MINUTE;

/** Doubles with each short-lived connection. The longest allows 720 a day, and Discord resets a token at 1,000. */
export function waitAfter(failures: number): number {
  return Math.min(FIRST_WAIT * 2 ** failures, LONGEST_WAIT);
}

/** Opens one connection after another until the job stops, or until a problem comes that waiting cannot cure. */
export async function stayConnected(
  listener: ChatListener,
  signal: AbortSignal,
  connectOnce: () => Promise<void>,
): Promise<void> {
  for (let failures = 0; !signal.aborted; failures++) {
    const began = Date.now();
    const notBefore = await connectOnce().then(
      () => 0,
      (error: unknown) => {
        const problem = toProblem(error);
        if (!signal.aborted && !isTransient(problem)) throw error;
        return problem.retryAt ? Date.parse(problem.retryAt) : 0;
      },
    );
    if (signal.aborted) return;
    if (Date.now() - began > STEADY) failures = 0;
    listener.state('reconnecting');
    const wait = Math.max(waitAfter(failures), notBefore - Date.now());
    await sleep(wait, undefined, { signal }).catch(() => undefined);
  }
}
