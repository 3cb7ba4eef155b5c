import { setTimeout as sleep } from 'node:timers/promises';

/** Asks again until the answer is truthy. A throw counts as "not yet", and is the cause on a time-out. */
export async function waitFor<T>(
  what: string,
  ask: () => T | false | undefined | Promise<T | false | undefined>,
  limit = 60_000,
): Promise<T> {
  const start = Date.now();
  let cause: unknown;
  while (Date.now() < start + limit) {
    try {
      const answer = await ask();
      if (answer) return answer;
    } catch (error) {
      cause = error;
    }
    // Asking is work for the app too, so a long wait asks less often.
    await sleep(Math.max(50, Math.min(500, (Date.now() - start) / 40)));
  }
  throw new Error(`Gave up waiting for ${what}.`, { cause });
}
