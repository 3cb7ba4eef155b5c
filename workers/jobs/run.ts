import { GOAL_KIND } from '../../core/goals/goal.ts';
import { fail } from '../../core/problem.ts';
import type { RunJob, RunResult } from '../../core/protocol/worker.ts';
import { createTurn } from '../runtime/desk.ts';
import type { Job } from '../runtime/job.ts';
import type { Loop } from '../runtime/loop.ts';
import { takeTurn } from '../runtime/turn.ts';

const loops = import.meta.glob<Loop>('../loops/*/loop.ts', { import: 'loop' });

export async function runLoop(job: Job, run: RunJob): Promise<RunResult> {
  if (run.loop.kind === GOAL_KIND)
    return (await import('../goals/turn.ts')).takeGoalTurn(createTurn(job, run));
  const load = loops[`../loops/${run.loop.kind}/loop.ts`];
  if (!load) fail('internal', `The loop kind "${run.loop.kind}" has a manifest but no loop.ts.`);
  return takeTurn(createTurn(job, run), await load());
}
