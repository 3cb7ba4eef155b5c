import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { loopx } from '../harness/index.ts';
import { addSampleProject, runSampleJob, SAMPLE_OUTCOMES } from '../harness/sample-job.ts';
import { isReviewer } from '../harness/sample-script.ts';
import { git } from '../stand-ins/gitlab/repository.ts';
import { expect, outcomes, test } from './stage.ts';

test.describe.configure({ mode: 'parallel' });

for (const agent of ['claude', 'codex']) {
  test(`${agent}: four assigned issues are fixed, answered, asked about and escalated`, async ({ stage }) => {
    const project = await addSampleProject(stage.gitlab);
    project.addIssue({ title: 'Someone else’s', assignees: ['teammate'] });
    const [fixed, answered, asked, escalated] = project.issues;
    await stage.addLoop({ agent });

    const run = await stage.run();
    expect(outcomes(run), run.reason).toEqual(SAMPLE_OUTCOMES);
    expect(run.status).toBe('done');

    await test.step('the merge request holds the very commit that was checked', async () => {
      const { evidence } = run.items[0];
      expect(evidence).toMatchObject({
        baseWasGreen: true,
        withoutFix: 'tests-fail',
        review: { agrees: true },
      });
      expect(evidence.files.map(({ path }) => path)).toEqual(['src/split.js', 'test/uneven.test.js']);
      const branch = 'loop/1-splitting-a-bill-loses-cents';
      expect(await project.pushes()).toEqual([
        { ref: `refs/heads/${branch}`, commit: evidence.commit, forced: false, options: [] },
      ]);
      expect(project.mergeRequests).toMatchObject([
        { sourceBranch: branch, targetBranch: 'main', state: 'opened' },
      ]);
      for (const part of ['### Cause', '### Change', '### Evidence', evidence.commit, 'Written by Loop X']) {
        expect(project.mergeRequests[0].description).toContain(part);
      }
    });

    await test.step('each issue got exactly one thing', () => {
      expect(project.issues.map(({ comments }) => comments.length)).toEqual([0, 1, 1, 1, 0]);
      expect(answered.comments[0].body).toMatch(/USD, EUR and GBP[^]*Written by Loop X/);
      expect(asked.comments[0].body).toContain('Could you give the bill');
      expect(escalated.comments[0].body).toMatch(/What was tried[^]*What failed[^]*200 !== 125/);
      expect(escalated.comments[0].body).not.toContain(stage.scratch.home);
      expect([fixed, answered, asked, escalated].map(({ labels }) => labels)).toEqual([
        [],
        [],
        [],
        ['loop:needs-human'],
      ]);
    });

    await test.step('the reviewer saw the diff and none of the fixer’s words', () => {
      const reviewers = stage.model.requests.filter(isReviewer);
      expect(reviewers).toHaveLength(1);
      expect(reviewers[0].prompt).toContain('+  const odd = cents % people;');
      expect(reviewers[0].raw).not.toContain('dropped the remainder');
    });

    await test.step('the owner gets one digest, PROGRESS.md and a receipt', async () => {
      expect(stage.slack.messages).toHaveLength(1);
      expect(stage.slack.messages[0].links).toContain(project.mergeRequests[0].url);
      const progress = await readFile(
        join(stage.scratch.dataFolder, 'progress', stage.id, 'PROGRESS.md'),
        'utf8',
      );
      for (const { reference } of run.items) expect(progress).toContain(reference);
      expect(run.receipt.sent.map(({ mode }) => mode)).toEqual(['full', 'sealed', 'full', 'full', 'full']);
      expect(run.receipt.usage.outputTokens).toBeGreaterThan(0);
      expect(stage.model.requests.some(({ raw }) => raw.includes(stage.gitlab.token))).toBe(false);
    });

    await test.step('M4: a second run with nothing new starts no agent', async () => {
      const requests = stage.model.requests.length;
      const second = await stage.run();
      expect(second).toMatchObject({ status: 'done', items: [], receipt: { sent: [] } });
      expect(stage.model.requests).toHaveLength(requests);
      expect(stage.slack.messages[1].text).toMatch(/nothing new/i);
    });

    await test.step('G1: only the open merge request keeps a worktree, until it is squash-merged', async () => {
      const mine = async () =>
        (await stage.call('worktrees.tidy', {})).filter(({ account }) => account === stage.id);
      expect(await mine()).toMatchObject([{ state: 'open' }]);
      await project.merge(project.mergeRequests[0], { squash: true });
      expect(await mine()).toEqual([]);
    });
  });
}

test('a local repository gets a branch and a card, and its checkout stays as it was', async ({ scratch }) => {
  const folder = join(scratch.folder, 'my tally');
  const command = (args, options) => loopx(scratch, args, options);

  const run = await runSampleJob(command, folder, SAMPLE_OUTCOMES);

  expect(outcomes(run)).toEqual(SAMPLE_OUTCOMES);
  expect(await git(folder, ['branch', '--contains', run.items[0].evidence.commit])).toMatch(
    /^ {2}loop\/[\w-]+$/,
  );
  expect(await git(folder, ['status', '--porcelain', '--branch'])).toBe('## main');
  const cards = (await command(['review', 'list', '--json'])).json.filter(({ loop }) => loop === 'tally');
  expect(cards.map(({ kind }) => kind).toSorted()).toEqual(['change', 'question', 'question', 'question']);
  expect((await command(['run', 'tally', '--json'])).json.items).toEqual([]);
});
