import { expect, vi } from 'vitest';
import * as agents from '../../../../agents/index.ts';
import { act } from '../../../../jobs/act.ts';
import { createJob } from '../../../../runtime/job.ts';
import { BUGGY, FIX, RUN_TESTS, scratchMachine, write } from '../../../../workspace/testing/project.ts';
import { loopOnGitLab } from '../../../ci-doctor/testing/code-host.ts';

const BLANK = {
  language: 'en',
  summary: 'Done.',
  title: 'Add',
  cause: '',
  change: '',
  reply: '',
  lesson: '',
};

/**
 * An `issues` loop. Its engine, git, the sandbox and the checks are real;
 * the code host and the agents are stand-ins.
 */
export async function issuesLoop(settings = {}, onHost = loopOnGitLab) {
  const projects = [{ project: 'team/app', test: RUN_TESTS }];
  const base = await onHost('issues', { files: BUGGY, settings: { projects, ...settings } });
  const { app } = base;
  const { environment } = scratchMachine().context;
  app.platform.environment = async () => environment;
  let looks = 0;
  app.world.jobs.act = (input, { briefing, host, signal }) =>
    act(createJob(briefing, host, signal), input).finally(() => looks++);

  const afresh = async (start) => {
    base.asked = [];
    const run = await start;
    return run && app.api('run.wait', run);
  };
  const scene = Object.assign(base, {
    /** The fixer's answer and the files that it writes, or a function that gives them. */
    fixer: { outcome: 'fixed', files: FIX },
    prompts: () => base.asked.map(({ prompt }) => prompt).join('\n'),
    check: () => afresh(app.api('change.check', { loop: 'issues' }).then(({ run }) => run)),
    allow: (offer) => afresh(app.api('change.allow', { loop: 'issues', change: 'team/app!1', offer })),
    async looksAfter(milliseconds) {
      const before = looks;
      await app.pass(milliseconds);
      await vi.waitFor(() => expect(looks).toBe(before + 1), { timeout: 20_000 });
      await app.pass(0);
    },
  });
  vi.spyOn(agents, 'askAgent').mockImplementation(async (_job, _setup, task) => {
    scene.asked.push(task);
    if (task.prompt.includes('what="suspects"')) return task.answer.parse(scene.answer);
    if (task.access.mode === 'sealed') return { agrees: true, weakensTests: false, reason: '' };
    const { files = {}, ...answer } = typeof scene.fixer === 'function' ? scene.fixer() : scene.fixer;
    write(task.access.confinement.worktree, files);
    return task.answer.parse({ ...BLANK, ...answer });
  });
  return scene;
}

/** The same, once it has opened one merge request. */
export async function withOpenChange(settings = {}, issue = {}) {
  const scene = await issuesLoop(settings);
  const { project } = scene;
  project.addMember('teammate', 'developer');
  project.addIssue({ title: 'Sums are wrong', ...issue });
  expect((await scene.run()).items).toMatchObject([{ outcome: 'fixed', holds: [] }]);
  return Object.assign(scene, { request: project.mergeRequests[0] });
}
