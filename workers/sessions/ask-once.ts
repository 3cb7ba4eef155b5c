import { once } from 'node:events';
import { ProblemError } from '../../core/problem.ts';
import type { Cli } from '../agents/driver.ts';
import { agentError } from '../agents/problems.ts';
import { watchSleep } from '../process/awake-clock.ts';
import { type Role, startPartner } from './partner.ts';

/** A session of one turn. It returns once the processes are gone, and throws if the turn failed. */
export async function askOnce(
  cli: Cli,
  role: Role,
  { prompt, say, deadline }: { prompt: string; say: (text: string) => void; deadline: AbortSignal },
): Promise<void> {
  const partner = await startPartner(cli, role);
  const sleep = watchSleep();
  const late = deadline.aborted ? Promise.resolve() : once(deadline, 'abort');
  try {
    await Promise.race([
      late.then(() => Promise.reject(agentError(cli, { kind: 'timeout' }, sleep.slept()))),
      partner.lost.then((problem) => Promise.reject(new ProblemError(problem))),
      partner.turn(prompt, say),
    ]);
  } finally {
    sleep.stop();
    await partner.close();
  }
}
