import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { loopx, waitFor } from '../harness/index.ts';
import { SAMPLE_FOLDER } from '../harness/sample-job.ts';
import { startGitea } from '../servers/gitea.ts';
import { expect, outcomes, test as base } from './stage.ts';

const test = base.extend({
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
  async gitea({}, use) {
    const gitea = await startGitea();
    await use(gitea);
    await gitea.stop();
  },
});

test('a github account turns an assigned issue into a pull request on a real Gitea', async ({
  stage,
  gitea,
}) => {
  const repository = await gitea.addRepository('tally', { folder: SAMPLE_FOLDER });
  const [heading, ...body] = (
    await readFile(join(SAMPLE_FOLDER, '.loop/issues/1-lost-cents.md'), 'utf8')
  ).split('\n');
  const title = heading.replace('# ', '');
  await repository.api('POST', '/issues', { title, body: body.join('\n'), assignees: ['owner'] });
  const account = `${stage.id}-hub`;
  const adding = [
    'account',
    'add',
    'github',
    account,
    '--set',
    `url=${gitea.settings.url}`,
    '--secret-stdin',
  ];
  const added = await loopx(stage.scratch, adding, { input: gitea.token });
  expect(added.status, added.stderr).toBe(0);
  await stage.addLoop({ use: [account], project: { project: repository.path } });

  const run = await stage.run();
  expect(outcomes(run), run.reason).toEqual(['fixed']);
  const { commit } = run.items[0].evidence;
  const pulls = await repository.api('GET', '/pulls');
  expect(pulls).toMatchObject([
    {
      head: { ref: 'loop/1-splitting-a-bill-loses-cents', sha: commit },
      base: { ref: 'main' },
      merged: false,
    },
  ]);
  expect(pulls[0].body).toMatch(/### Evidence[^]*Closes #1/);
  expect(await repository.git('show', `${commit}:src/split.js`)).toContain('const odd = cents % people;');
  expect(stage.slack.messages[0].links).toContain(pulls[0].html_url);
  expect(stage.model.requests.some(({ raw }) => raw.includes(gitea.token))).toBe(false);

  await test.step('the pull request, once assigned, is not taken for a new issue', async () => {
    await repository.api('PATCH', '/issues/2', { assignees: ['owner'] });
    const requests = stage.model.requests.length;
    expect(await stage.run()).toMatchObject({ status: 'done', items: [] });
    expect(stage.model.requests).toHaveLength(requests);
  });

  await test.step('a person’s merge closes the issue and frees the worktree', async () => {
    const mine = async () =>
      (await stage.call('worktrees.tidy', {})).filter((each) => each.account === account);
    expect(await mine()).toMatchObject([{ state: 'open' }]);
    await waitFor('the merge', () =>
      repository.api('POST', '/pulls/2/merge', { Do: 'squash' }).then(() => true),
    );
    expect(await repository.api('GET', '/issues/1')).toMatchObject({ state: 'closed' });
    expect(await mine()).toEqual([]);
  });
});
