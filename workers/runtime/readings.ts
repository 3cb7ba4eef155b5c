import { SECOND } from '../../core/basics.ts';
import { t } from '../../core/i18n/index.ts';
import { ProblemError, toProblem, type Problem } from '../../core/problem.ts';
import { afterAwake } from '../process/awake-clock.ts';
import type { Turn } from './loop.ts';

/** A brief is worth more on time than complete. */
const PATIENCE = 40 * SECOND;

/** A source that the brief goes without. */
export interface Gap {
  readonly source: string;
  readonly problem: Problem;
}

/** What `read` gives, or the gap that its failure or its slowness leaves. Only a stop is thrown. */
export async function tryToRead<Value>(
  { job }: Turn,
  source: string,
  read: () => Promise<Value>,
): Promise<{ value: Value } | Gap> {
  const late = Promise.withResolvers<never>();
  const cancel = afterAwake(PATIENCE, () => {
    const message = t('{{source}} did not answer in time.', { source });
    late.reject(new ProblemError({ kind: 'unreachable', message }));
  });
  try {
    return { value: await Promise.race([read(), late.promise]) };
  } catch (error) {
    job.signal.throwIfAborted();
    return { source, problem: toProblem(error) };
  } finally {
    cancel();
  }
}

export function isGap(reading: object): reading is Gap {
  return 'problem' in reading;
}
