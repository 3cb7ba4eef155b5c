import { vi } from 'vitest';
import { stopAfterTest } from '../../../../connectors/testing/open.ts';
import { startGitLab } from '../../../../e2e/stand-ins/gitlab/index.ts';
import { testEngine } from '../../../../main/testing/engine.ts';
import * as agents from '../../../agents/index.ts';
import { performEffects } from '../../../jobs/effects.ts';
import { runLoop } from '../../../jobs/run.ts';
import { createJob } from '../../../runtime/job.ts';

/**
 * The real engine, loop and connector in one process, with stand-ins for GitLab and the agent.
 * The test file has to mock `workers/agents/index.ts`.
 */
export async function loopOnGitLab(kind, { files = { 'README.md': '# App\n' }, ...loop } = {}) {
  const [app, gitlab] = await Promise.all([testEngine(), stopAfterTest(startGitLab())]);
  const scene = {
    app,
    gitlab,
    project: await gitlab.addProject('team/app', { files }),
    answer: {},
    /** What the agent was asked in the last run. */
    asked: [],
    run(more = {}) {
      scene.asked = [];
      return app.run(kind, more);
    },
  };
  vi.mocked(agents.askAgent).mockImplementation(async (_job, _setup, task) => {
    scene.asked.push(task);
    return task.answer.parse(scene.answer);
  });
  const jobOf = ({ briefing, host, signal }) => createJob(briefing, host, signal);
  app.world.jobs.run = (input, worker) => runLoop(jobOf(worker), input);
  app.world.jobs['effects.perform'] = (input, worker) => performEffects(jobOf(worker), input);

  await app.api('account.add', {
    id: 'code',
    type: 'gitlab',
    settings: { url: gitlab.url },
    secret: gitlab.token,
  });
  await app.api('loop.add', { id: kind, kind, use: ['code'], schedule: '0 0 29 2 *', ...loop });
  return scene;
}
