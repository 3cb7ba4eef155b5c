import { join } from 'node:path';
import { expect, test } from 'vitest';
import { stopAfterTest } from '../../../../connectors/testing/open.ts';
import { LoopConfig } from '../../../../core/loop-config.ts';
import { diagnosisOf, handOver } from '../../../../core/loops/ci-doctor.ts';
import { startGitHub } from '../../../../e2e/stand-ins/github/index.ts';
import { BUGGY, git, makeRepository, RUN_TESTS, scratchMachine } from '../../../workspace/testing/project.ts';
import { loopOnGitHub } from '../../ci-doctor/testing/code-host.ts';
import { issuesLoop } from './testing/scene.ts';

async function moveTo({ app }, use, project) {
  await app.api('loop.remove', { id: 'issues' });
  const settings = { projects: [{ test: RUN_TESTS, ...project }] };
  await app.api('loop.add', { id: 'issues', kind: 'issues', use, schedule: '0 0 29 2 *', settings });
}

test('a pull request on GitHub, for an issue that is kept elsewhere, is followed like any other', async () => {
  const [scene, github] = await Promise.all([issuesLoop(), stopAfterTest(startGitHub())]);
  const repository = await github.addRepository('team/code', { files: BUGGY });
  repository.roles.teammate = 'write';
  await scene.app.api('account.add', {
    id: 'hub',
    type: 'github',
    settings: { url: github.url },
    secret: github.token,
  });
  await moveTo(scene, ['code', 'hub'], {
    account: 'code',
    project: 'team/app',
    repositoryAccount: 'hub',
    repository: 'team/code',
  });
  scene.project.addIssue({ title: 'Sums are wrong' });
  await scene.run();
  const [pull] = repository.pulls;
  const first = pull.head;

  await pull.commentOnLine('teammate', 'Add a note.', { path: 'add.sh', side: 'RIGHT', line: 1 });
  pull.comment('teammate', 'Is it fast?');
  pull.comment('stranger', 'OUTSIDER');
  const replies = [1, 2].map((thread) => ({ thread, reply: `Reply ${thread}.` }));
  scene.fixer = { outcome: 'fixed', files: { 'notes.txt': 'Adds.\n' }, replies };
  expect((await scene.check()).items[0].effects).toMatchObject([
    { status: 'done' },
    { status: 'done' },
    { status: 'done' },
  ]);
  expect(await repository.git('rev-parse', `${pull.head}^`)).toBe(first);
  expect(pull.lineComments[1].body).toMatch(/^Reply 1/);
  expect(await scene.check()).toBeUndefined();

  pull.comment('teammate', 'Are you sure?');
  scene.fixer = { outcome: 'answered', replies };
  await scene.check();
  expect(scene.prompts()).toContain('Reply 2.');
  expect(scene.prompts()).not.toContain('OUTSIDER');
  await pull.merge({ squash: true });
  await scene.check();
  expect(await scene.app.api('change.list', { loop: 'issues' })).toMatchObject({
    mergeRate: 1,
    changes: [{ rounds: 2 }],
  });
});

test('on GitHub a diagnosis is handed over, its pull request is followed, and a held reply can be edited', async () => {
  const scene = await issuesLoop({}, loopOnGitHub);
  const { app, repository } = scene;
  repository.roles.teammate = 'write';
  const head = await repository.push({ branch: 'mine', files: { 'a.txt': 'a\n' } });
  const mine = repository.openPull({ branch: 'mine', title: 'Mine', author: 'owner' });
  const jobs = [{ name: 'unit', conclusion: 'failure', log: 'Error: expected 3\n' }];
  repository.addRun({ branch: 'mine', conclusion: 'failure', jobs });
  await app.api('loop.add', { id: 'doctor', kind: 'ci-doctor', use: ['code'], schedule: '0 0 29 2 *' });
  scene.answer = { category: 'test', cause: 'Bad sum.', culprit: '', quotes: ['expected 3'], fix: 'Add.' };
  const [item] = (await app.run('doctor')).items;

  await app.api('run.wait', await app.api('run.request', handOver(item, diagnosisOf(item))));
  const [, fix] = repository.pulls;
  expect(fix).toMatchObject({ branch: expect.stringMatching(/^loop\/fix-ci-on-mine-/), target: 'mine' });
  expect(mine.head).toBe(head);

  const first = fix.head;
  const loop = (await app.api('loop.list', {})).find(({ id }) => id === 'issues');
  await app.api('loop.update', { ...LoopConfig.strip().parse(loop), writes: 'ask' });
  await fix.commentOnLine('teammate', 'Add a note.', { path: 'add.sh', side: 'RIGHT', line: 1 });
  scene.fixer = {
    outcome: 'fixed',
    files: { 'notes.txt': 'Adds.\n' },
    replies: [{ thread: 1, reply: 'Ok.' }],
  };
  const [{ effects }] = (await scene.check()).items;
  expect([fix.head, fix.lineComments.length]).toEqual([first, 1]);

  const [{ id }] = await app.api('review.list', {});
  await app.api('review.edit', { id, key: effects.at(-1).key, body: 'In my own words, @everyone.' });
  expect(await app.api('review.approve', { id })).toMatchObject({ status: 'done' });
  expect(await repository.git('rev-parse', `${fix.head}^`)).toBe(first);
  expect(fix.lineComments[1].body).toMatch(/^In my own words, (?!@everyone)/);
  // The edited reply still counts as Loop X's own, and as the answer.
  expect(await scene.check()).toBeUndefined();
});

test('a local branch that was merged and deleted counts as merged', async () => {
  const scene = await issuesLoop();
  const path = makeRepository(join(scratchMachine().home, 'app'), {
    ...BUGGY,
    '.loop/issues/1.md': '# Sums are wrong\n',
  });
  await scene.app.api('account.add', { id: 'mine', type: 'local', settings: { path } });
  await moveTo(scene, ['mine'], {});
  await scene.run();
  await scene.check();
  const [{ branch, state }] = (await scene.app.api('change.list', { loop: 'issues' })).changes;
  expect(state).toBe('open');
  git(path, 'merge', '--quiet', branch);
  git(path, 'branch', '--delete', branch);
  await scene.run();
  expect(await scene.app.api('change.list', { loop: 'issues' })).toMatchObject({ merged: 1, mergeRate: 1 });
});
