import { awakeTimer } from '../core/awake-time.ts';
import { SECOND } from '../core/basics.ts';
import type { Clock } from './platform.ts';

const SLICE = 5 * SECOND;

/** Like `clock.after`, but sleep does not count. */
export function afterAwake(clock: Clock, milliseconds: number, action: () => void): () => void {
  return awakeTimer((wait, next) => clock.after(wait, next), SLICE)(milliseconds, action);
}

/** The work's result, or undefined once the time is up. The work itself goes on. */
export async function within<Result>(
  clock: Clock,
  milliseconds: number,
  work: Promise<Result>,
): Promise<Result | undefined> {
  const late = Promise.withResolvers<undefined>();
  const cancel = afterAwake(clock, milliseconds, () => late.resolve(undefined));
  try {
    return await Promise.race([work, late.promise]);
  } finally {
    cancel();
  }
}
