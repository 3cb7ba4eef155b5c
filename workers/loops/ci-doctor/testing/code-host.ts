import { vi } from 'vitest';
import { stopAfterTest } from '../../../../connectors/testing/open.ts';
import { startGitHub } from '../../../../e2e/stand-ins/github/index.ts';
import { startGitLab } from '../../../../e2e/stand-ins/gitlab/index.ts';
import { testEngine } from '../../../../main/testing/engine.ts';
import * as agents from '../../../agents/index.ts';
import { performEffects } from '../../../jobs/effects.ts';
import { runLoop } from '../../../jobs/run.ts';
import { createJob } from '../../../runtime/job.ts';

// The real engine, loop and connector in one process, with stand-ins for the code host and the agent.

const FILES = { 'README.md': '# App\n' };

export async function loopOnGitLab(kind, { files = FILES, ...loop } = {}) {
  const gitlab = await stopAfterTest(startGitLab());
  const project = await gitlab.addProject('team/app', { files });
  return Object.assign(await loopOn('gitlab', gitlab, { kind, ...loop }), { gitlab, project });
}

export async function loopOnGitHub(kind, { files = FILES, ...loop } = {}) {
  const github = await stopAfterTest(startGitHub());
  const repository = await github.addRepository('team/app', { files });
  return Object.assign(await loopOn('github', github, { kind, ...loop }), { github, repository });
}

async function loopOn(type, { url, token }, loop) {
  const app = await testEngine();
  const scene = {
    app,
    answer: {},
    /** What the agent was asked in the last run. */
    asked: [],
    run(more = {}) {
      scene.asked = [];
      return app.run(loop.kind, more);
    },
  };
  vi.spyOn(agents, 'askAgent').mockImplementation(async (_job, _setup, task) => {
    scene.asked.push(task);
    return task.answer.parse(scene.answer);
  });
  const jobOf = ({ briefing, host, signal }) => createJob(briefing, host, signal);
  app.world.jobs.run = (input, worker) => runLoop(jobOf(worker), input);
  app.world.jobs['effects.perform'] = (input, worker) => performEffects(jobOf(worker), input);

  await app.api('account.add', { id: 'code', type, settings: { url }, secret: token });
  await app.api('loop.add', { id: loop.kind, use: ['code'], schedule: '0 0 29 2 *', ...loop });
  return scene;
}
