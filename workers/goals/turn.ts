import { lentName } from '../../core/goals/leases.ts';
import type { GoalBrief, StepResult } from '../../core/goals/steps.ts';
import { ProblemError, toProblem, type Problem } from '../../core/problem.ts';
import type { RunResult } from '../../core/protocol/worker.ts';
import { createDesk } from '../runtime/desk.ts';
import type { Job } from '../runtime/job.ts';
import type { Turn } from '../runtime/loop.ts';
import { withBench, type Errand } from './bench.ts';
import { look } from './look.ts';
import { checkOutAt, hasOpenChange, openSite } from './site.ts';
import { examine, plan, produce } from './work.ts';

type InLine = (work: () => Promise<void>) => Promise<void>;

/** Does the steps that main leases to this run, until there are none. Main decides which, and what came of them. */
export async function takeGoalTurn(turn: Turn): Promise<RunResult> {
  const { job } = turn;
  const inLine = oneAtATime();
  for (;;) {
    const site = await openSite(job, await job.host('goal.brief', {}));
    const assignments = await job.host('goal.next', {});
    if (assignments.length === 0) return { problems: [], deferred: 0 };
    const problems = await Promise.all(
      assignments.map((assignment) =>
        carryOut({ site, assignment, desk: createDesk(turn, assignment.item) }, inLine),
      ),
    );
    const problem = problems.find(Boolean);
    if (problem) throw new ProblemError(problem);
  }
}

export async function lend(
  job: Job,
  { goal, fence, base }: { goal: GoalBrief; fence: number; base?: string | undefined },
): Promise<{ worktree: string }> {
  const site = await openSite(job, goal);
  return { worktree: await checkOutAt(site, lentName(fence), base ?? site.origin.base) };
}

/** It never rejects, so that one step's trouble lets those beside it finish. */
async function carryOut(errand: Errand, inLine: InLine): Promise<Problem | undefined> {
  const { site, assignment } = errand;
  const { host, signal } = site.job;
  const settle = (result: StepResult) => host('goal.settle', { fence: assignment.fence, result });
  try {
    if (assignment.step === 'look') await settle(await look(errand));
    else if (assignment.step === 'publish')
      await settle({ did: 'publish', hasOpenChange: await hasOpenChange(site) });
    else if (assignment.step === 'plan') await settle(await withBench(errand, plan));
    else {
      await withBench(errand, async (bench) => {
        const work = await produce(bench);
        // The head must not move between a change's checks and its joining.
        await inLine(async () => settle(await examine(bench, work)));
      });
    }
    return undefined;
  } catch (error) {
    const problem = toProblem(signal.aborted ? signal.reason : error);
    await settle({ did: 'nothing', problem }).catch(() => undefined);
    return problem;
  }
}

function oneAtATime(): InLine {
  let last: Promise<unknown> = Promise.resolve();
  return (work) => {
    const result = last.then(work);
    last = result.catch(() => undefined);
    return result;
  };
}
