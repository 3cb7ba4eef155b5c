import { Notes } from '../../../core/goals/proposals.ts';
import { ORIGIN, worked } from '../../../core/goals/testing/goal.ts';
import { ProblemError, toProblem } from '../../../core/problem.ts';
import { engineWithLoop, settle } from '../../testing/engine.ts';

/**
 * Gives the engine a stand-in for a goal's worker. `script.plan` gives a plan's notes. `script.work` gives the
 * options of `worked`, or `{ notes, unchanged: true }`. Either may throw or die.
 */
export function scriptGoalWorker(app) {
  const script = {
    /** Each step that a worker was given. */
    steps: [],
    plan: (_assignment, _worker): unknown => ({}),
    work: (_assignment, _worker): unknown => ({}),
    verify: (_assignment, _worker): unknown => undefined,
    isMet: (_assignment): boolean => true,
  };

  async function resultOf(assignment, worker) {
    const { step, fence, handIn } = assignment;
    if (step === 'look') return { did: 'look', isMet: script.isMet(assignment) };
    if (step === 'publish') return { did: 'publish', hasOpenChange: false };
    if (step === 'plan') return { did: 'plan', notes: await script.plan(assignment, worker) };
    const options = step === 'accept' || handIn ? {} : await script.work(assignment, worker);
    if (options.unchanged) return { did: 'work', notes: options.notes ?? {} };
    const work = { notes: Notes.parse(options.notes ?? {}), commit: ORIGIN.base };
    if (step === 'work' && !handIn) await worker.host('goal.handIn', { fence, work });
    const late = await script.verify(assignment, worker);
    return worked(await worker.host('goal.terms', { fence }), options.name ?? fence, { ...options, ...late });
  }

  app.world.jobs.run = async (_job, worker) => {
    const { host } = worker;
    await host('goal.pin', ORIGIN);
    for (let steps = await host('goal.next', {}); steps.length > 0; steps = await host('goal.next', {})) {
      for (const assignment of steps) {
        script.steps.push(assignment);
        const result = await resultOf(assignment, worker).catch((error) => ({
          did: 'nothing',
          problem: toProblem(error),
        }));
        await host('goal.settle', { fence: assignment.fence, result });
        if (result.problem) throw new ProblemError(result.problem);
      }
    }
    return { problems: [], deferred: 0 };
  };
  app.world.jobs['goal.lend'] = async ({ fence }, { host }) => {
    await host('goal.pin', ORIGIN);
    return { worktree: `/lent/${fence}` };
  };
  return script;
}

/** The real engine with a goal `g` on the code host, and that stand-in. */
export async function scriptedGoal(settings = {}) {
  const app = await engineWithLoop({ schedule: '0 0 29 2 *' });
  const script = scriptGoalWorker(app);

  async function call(name, input = {}) {
    const answer = await app.api(`goal.${name}`, { id: 'g', ...input });
    await settle();
    return answer;
  }
  const own = { objective: 'Ship it', account: 'code', project: 'team/app', checks: ['accept'], ...settings };
  await call('add', { settings: own });
  return { app, script, call, taken: () => script.steps.map(({ step, todo }) => [step, todo.id].join(' ')) };
}
