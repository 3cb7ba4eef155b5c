import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { gitEnvironment } from '../../e2e/stand-ins/gitlab/repository.ts';
import { openGitLab } from '../testing/open.ts';

test('a failed trigger job leads to the jobs below it, unless their project is hidden', async () => {
  const { gitlab, project, ci, ref } = await openGitLab();
  const hidden = await gitlab.addProject('other/deploy');
  hidden.members = [];
  const child = project.runPipeline({
    isChild: true,
    jobs: [{ name: 'unit', reason: 'runner_system_failure' }],
  });
  project.runPipeline({
    jobs: [
      { name: 'tests', downstream: child },
      { name: 'deploy', downstream: hidden.runPipeline({ jobs: [{ name: 'secret' }] }) },
    ],
  });
  const [pipeline] = await ci.latest(ref.project, { branch: 'main' });
  expect(await ci.failedJobs(pipeline)).toMatchObject([
    { name: 'unit', reason: 'runner_system_failure' },
    { name: 'deploy' },
  ]);
});

test('a merged-results pipeline counts for the head that it was made from, and no later one', async () => {
  const { project, changes, ci, ref } = await openGitLab();
  const head = await project.push({ branch: 'work', files: { 'a.txt': 'a' } });
  const request = project.openMergeRequest({ sourceBranch: 'work', title: 'Work' });
  const commit = await project.git('commit-tree', '-p', 'main', '-p', head, '-m', 'Trial', `${head}^{tree}`);
  request.runPipeline({ ref: 'refs/merge-requests/1/merge', commit, status: 'failed' });
  const change = { project: ref.project, change: '1' };
  expect(await ci.latest(ref.project, change)).toMatchObject([
    { branch: 'work', commit: head, status: 'failed' },
  ]);
  expect(await changes.change(change)).toMatchObject({ checks: 'failed' });

  await project.push({ branch: 'work', files: { 'a.txt': 'b' } });
  expect(await changes.change(change)).toMatchObject({ checks: undefined });
});

test('a range names a squashed merge request, and not one that took the same commit elsewhere', async () => {
  const { project, tags, ref } = await openGitLab();
  await project.git('branch', 'release');
  await project.push({ branch: 'work', files: { 'a.txt': 'a' } });
  await project.merge(project.openMergeRequest({ sourceBranch: 'work', title: 'Squashed' }), {
    squash: true,
  });
  const from = await project.git('rev-parse', 'release');
  await project.merge(
    project.openMergeRequest({ sourceBranch: 'main', targetBranch: 'release', title: 'Elsewhere' }),
  );
  expect(await tags.between(ref.project, from, await project.git('rev-parse', 'main'))).toMatchObject({
    commits: [{ message: 'Squashed' }],
    changes: [{ title: 'Squashed' }],
  });
});

test('of a very long range the newest commits are read, and it says that it is cut', async () => {
  const { project, tags, ref } = await openGitLab();
  const from = await project.git('rev-parse', 'main');
  const commit = (_, at) =>
    `commit refs/heads/main\ncommitter teammate <teammate@example.com> ${2e9 + at} +0000\ndata <<END\nStep ${at + 1}\nEND\n${at ? '' : `from ${from}\n`}`;
  const input = Array.from({ length: 251 }, commit).join('\n');
  execFileSync('git', ['fast-import', '--quiet'], {
    cwd: project.folder,
    env: gitEnvironment('teammate'),
    input,
  });

  const { commits, isCut } = await tags.between(ref.project, from, await project.git('rev-parse', 'main'));
  expect([commits[0].message, commits.at(-1).message, isCut]).toEqual(['Step 2', 'Step 251', true]);
});
