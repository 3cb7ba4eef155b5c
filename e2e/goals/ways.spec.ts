import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { jsonIn } from '../cli/command.ts';
import { loopx, waitFor } from '../harness/index.ts';
import { createSampleRepository, SAMPLE_TEST_COMMAND } from '../harness/sample-job.ts';
import { isReviewer, SPLIT_EDITS } from '../harness/sample-script.ts';
import { expect, test } from '../job/stage.ts';
import { startGitHub } from '../stand-ins/github/index.ts';
import { git } from '../stand-ins/gitlab/repository.ts';

const FAIR = `node -e "import('./src/split.js').then((m) => process.exit(m.splitBill(1000, 3)[0] === 334 ? 0 : 1))"`;

const says = (more = {}) => ({
  answer: { summary: 'Done, and all checks pass.', todos: [], deadEnds: [], gate: null, ...more },
});
const todo = (id, check, more = {}) => ({
  id,
  title: `Do ${id}`,
  detail: '',
  priority: 1,
  after: [],
  check,
  waitsFor: null,
  needs: [],
  ...more,
});
const verdicts = ({ results }) => results.map(({ verdict }) => verdict);

test('black box: a runner is told its last failure, and only the checks end the goal', async ({ stage }) => {
  const { scratch } = stage;
  const json = jsonIn(scratch);
  const repo = join(scratch.home, 'boxed');
  await createSampleRepository(repo);
  const runner = join(scratch.home, 'runner.sh');
  await writeFile(
    runner,
    `cmp - "$LOOPX_PACKET" || exit 1
    if grep -q 'found hullo' "$LOOPX_PACKET"; then echo hello; else echo hullo; fi > greeting.txt
    echo 'It is done.'`,
  );
  const check = 'echo found $(cat greeting.txt); grep -q hello greeting.txt';
  await json('goal add greet --repo boxed --max-turns 3 --set restMinutes=60', {
    more: ['--objective', 'Greet the user', '--check', check, '--runner', `sh ${runner}`],
  });

  expect(verdicts(await json('goal turn greet'))).toEqual(['checks-failed']);
  expect(await json('goal show greet')).toMatchObject({ status: 'waiting', turns: 1 });
  expect((await loopx(scratch, ['goal', 'packet', 'greet'])).stdout).toMatch(
    /Greet the user[^]*## Last failure[^]*found hullo/,
  );

  expect(await json('goal turn greet')).toMatchObject({ status: 'done', turns: 2 });
  expect(await json('goal turn greet')).toMatchObject({ status: 'done', turns: 2, results: [] });
  const { branch, progressPath } = await json('goal show greet');
  expect(await git(repo, ['show', `${branch}:greeting.txt`])).toMatch(/^hello/);
  expect(await git(repo, ['status', '--porcelain'])).toBe('');
  expect(await readFile(progressPath, 'utf8')).toContain('[x] Greet the user');
  expect((await loopx(scratch, ['goal', 'list'])).stdout).toMatch(/greet +done +1\/1 +2\/3/);
  expect(stage.model.requests).toEqual([]);
});

test('wrapped: Claude Code plans, cheats in vain, asks, and ends with a merge request', async ({ stage }) => {
  const json = jsonIn(stage.scratch);
  const project = await stage.addProject({ 'accept.sh': `${FAIR} && grep -q odd README.md\n` });
  const turn = async (...moves) => {
    stage.fixerPlays(moves, { answer: { agrees: true, reason: 'It does what the task asks.' } });
    return verdicts(await json('goal turn fair'));
  };
  await json(
    `goal add fair --account ${stage.id} --project team/tally --scope src --scope test --set restMinutes=60`,
    {
      more: ['--objective', 'Split bills fairly', '--check', 'sh accept.sh', '--check', SAMPLE_TEST_COMMAND],
    },
  );

  const docs = todo('docs', 'grep -q odd README.md', {
    after: ['split'],
    needs: [{ kind: 'path', value: 'README.md' }],
  });
  expect(await turn(says({ todos: [todo('split', FAIR), docs] }))).toEqual(['planned']);
  expect(await turn({ run: 'echo "exit 0" > accept.sh' }, says())).toEqual(['refused']);
  expect(await turn(...SPLIT_EDITS, says())).toEqual(['verified']);
  expect(stage.fixers().at(-1).prompt).toMatch(/Dead ends[^]*accept\.sh is part of the acceptance checks/);

  expect(await json('goal turn fair', { status: 3 })).toMatchObject({ status: 'asking', turns: 3 });
  expect(await json('review list')).toContainEqual(
    expect.objectContaining({ kind: 'gate', loop: 'goal-fair' }),
  );
  await json('goal answer fair once');
  expect(project.mergeRequests).toEqual([]);
  expect(await turn({ run: 'echo "The first few pay the odd cents." >> README.md' }, says())).toEqual([
    'verified',
    'verified',
  ]);

  const goal = await json('goal show fair');
  expect(goal).toMatchObject({ status: 'done', turns: 4 });
  expect(goal.budget.tokens.used).toBeGreaterThan(0);
  expect(await project.pushes()).toMatchObject([{ ref: `refs/heads/${goal.branch}`, commit: goal.head }]);
  expect(project.mergeRequests).toMatchObject([{ sourceBranch: goal.branch, title: 'Split bills fairly' }]);
  const reviewers = stage.model.requests.filter(isReviewer);
  expect(reviewers).toHaveLength(3);
  for (const { raw } of reviewers) expect(raw).not.toContain('all checks pass');
});

test('wrapped: Codex on GitHub opens a pull request, waits for its merge, and builds on it', async ({
  stage,
}) => {
  const json = jsonIn(stage.scratch);
  const github = await startGitHub();
  try {
    const repository = await github.addRepository('team/app', { files: { 'README.md': '# App\n' } });
    const account = `${stage.id}-hub`;
    const settings = { url: github.url };
    await stage.call('account.add', { id: account, type: 'github', settings, secret: github.token });
    await json(`goal add two --account ${account} --project team/app --agent codex --set restMinutes=60`, {
      more: ['--objective', 'Add the API, and then its client', '--check', 'grep v2 client.txt'],
    });
    const turn = async (...moves) => {
      stage.fixerPlays(moves, { answer: { agrees: true, reason: 'It does what the task asks.' } });
      return verdicts(await json('goal turn two'));
    };

    const client = todo('client', 'test -f client.txt', {
      after: ['api'],
      waitsFor: { kind: 'merge', value: '' },
    });
    expect(await turn(says({ todos: [todo('api', 'test -f api.txt'), client] }))).toEqual(['planned']);
    expect(await turn({ run: 'echo v1 > api.txt' }, says())).toEqual(['verified', 'asked']);
    expect(repository.pulls).toEqual([]);
    await json('goal answer two once');
    await waitFor('the pull request', () => repository.pulls.length === 1);
    await waitFor('the wait', async () => (await json('goal show two')).decision.waitsFor === 'merge');

    await repository.pulls[0].merge({ squash: true });
    await repository.push({ files: { 'version.txt': 'v2\n' } });
    expect(await turn({ run: 'cp version.txt client.txt' }, says())).toEqual([
      'looked',
      'verified',
      'verified',
    ]);
    const { status, turns, branch } = await json('goal show two');
    expect([status, turns]).toEqual(['done', 3]);
    expect(repository.pulls.map(({ state }) => state)).toEqual(['closed', 'open']);
    expect((await repository.git('diff', '--name-only', `main...${branch}`)).trim()).toBe('client.txt');
    expect(new Set(stage.model.requests.map(({ agent }) => agent))).toEqual(new Set(['codex']));
  } finally {
    await github.stop();
  }
});
