import { expect, test } from 'vitest';
import { DAY, MINUTE } from '../../core/basics.ts';
import { jobOptions, openAccount, problemOf } from '../testing/open.ts';
import { github as manifest, QUERIES } from './manifest.ts';
import { openSession } from './session.ts';
import { FINE_GRAINED, openGitHub } from './testing/open.ts';

test('Test names the person, a missing scope, an expiry and what it cannot know', async () => {
  const { github, as } = await openGitHub();
  const tested = async (token) => (await as(token)).test();
  expect(await tested({})).toEqual({ identity: 'The Owner (@owner)', missing: [], warnings: [] });
  expect(await tested({ scopes: [] })).toMatchObject({ missing: ['repo'] });
  expect(await tested({ scopes: ['public_repo'] })).toMatchObject({
    missing: [],
    warnings: [expect.stringContaining('public')],
  });
  expect(await tested(FINE_GRAINED)).toMatchObject({
    missing: [],
    warnings: [expect.stringContaining('fine-grained')],
  });
  expect((await tested({ user: 'newcomer' })).warnings).toEqual([expect.stringContaining('no repository')]);
  expect((await tested({ expiresAt: new Date(Date.now() + 3 * DAY) })).warnings).toEqual([
    expect.stringContaining('expires'),
  ]);
  expect((await tested({ expiresAt: new Date(Date.now() + 30 * DAY) })).warnings).toEqual([]);
  expect(await problemOf(tested({ expiresAt: new Date(0) }))).toMatchObject({ kind: 'signed-out' });
  const wrong = await openAccount('github', { url: `${github.url}/team/app` }, github.token);
  expect(await problemOf(wrong.test())).toMatchObject({
    kind: 'invalid',
    message: expect.stringContaining('no GitHub'),
  });
});

test('a private authority is trusted for the API, the log store and git only once it is given', async () => {
  const { github, repository, project, as, code, ci } = await openGitHub({ https: true });
  repository.addRun({ conclusion: 'failure', jobs: [{ name: 'test', conclusion: 'failure', log: 'red' }] });
  const [job] = await ci.failedJobs((await ci.latest(project, { branch: 'main' }))[0]);
  expect(String(await Array.fromAsync(ci.log(job)))).toBe('red');
  expect((await code.remote(project)).certificate).toContain(github.certificate.trim());
  expect((await problemOf((await as({}, { certificate: '' })).test())).message).toContain('does not trust');
});

test.each([
  [{ kind: 'primary', seconds: 1800 }, 30],
  [{ kind: 'primary', status: 429, seconds: 1800 }, 30],
  [{ kind: 'secondary', seconds: 120 }, 2],
  [{ kind: 'secondary', status: 429, seconds: 120 }, 2],
  [{ kind: 'secondary' }, 1],
])('the rate limit %o is a wait of %d minutes, and never a missing permission', async (limit, minutes) => {
  const { github, project, issues, changes, todos } = await openGitHub();
  await issues.project(project);
  github.site.limit = limit;
  for (const call of [
    () => issues.allAssigned(),
    () => todos.pending(),
    () => changes.canWrite(project, 'owner'),
  ]) {
    github.requests.length = 0;
    const { kind, retryAt } = await problemOf(call());
    expect([kind, github.requests.length]).toEqual(['rate-limited', 1]);
    expect((Date.parse(retryAt) - Date.now()) / MINUTE).toBeCloseTo(minutes, 0);
  }
});

test('GraphQL’s rate limit, which comes as 200, does not leave every thread looking open', async () => {
  const { github, addPull, changes } = await openGitHub();
  const { pull, ref } = await addPull();
  await pull.commentOnLine('teammate', 'Why?', { path: 'a.txt', side: 'RIGHT', line: 2 });
  github.site.limit = { kind: 'graphql' };
  expect(await problemOf(changes.threads(ref))).toMatchObject({ kind: 'rate-limited' });
});

test('single sign-on is named as the cause, and an organisation that it hides is not left out in silence', async () => {
  const { github, repository, as } = await openGitHub();
  repository.addIssue({ title: 'Hidden' });
  const { url } = (await github.addRepository('owner/own')).addIssue({ title: 'Seen' });
  const account = await as({ withoutSignOn: ['team'] });
  const notice = [expect.stringContaining('single sign-on')];
  expect(await problemOf(account.issues.project('team/app'))).toMatchObject({
    kind: 'forbidden',
    fix: expect.stringContaining('Configure SSO'),
  });
  expect(await account.peek({})).toEqual({ items: [{ title: 'Seen', url }], errors: notice });
  expect((await account.test()).warnings).toEqual(notice);
});

test('a fine-grained token’s missing permission is named', async () => {
  const { repository, project, as } = await openGitHub();
  repository.addIssue({ title: 'It crashes' });
  const { writer } = await as({ permissions: { issues: 'read' } });
  const effect = { kind: 'issue.comment', project, issue: '1', body: 'Done.', internal: false };
  expect(await problemOf(writer.perform(effect, 'key1'))).toMatchObject({
    kind: 'forbidden',
    fix: expect.stringContaining('issues=write'),
  });
});

test('no call of Octokit can merge, approve, publish, resolve, close, tag or delete', async () => {
  const { github } = await openGitHub();
  const job = {
    account: 'work',
    routes: manifest.routes,
    settings: { url: github.url },
    secret: async () => github.token,
  };
  const { api, graphTransport, graph } = await openSession(jobOptions(job));
  const at = { owner: 'team', repo: 'app' };
  const [issue, pull] = [
    { ...at, issue_number: 1 },
    { ...at, pull_number: 1 },
  ];
  const review = { ...pull, commit_id: 'a'.repeat(40), body: '', comments: [] };
  const variables = { ...at, number: 1, after: null };
  const ask = (query) =>
    graphTransport.send({
      method: 'POST',
      url: `${graph}/graphql`,
      body: JSON.stringify({ query, variables }),
    });
  const calls = [
    api.pulls.merge(pull),
    api.pulls.update({ ...pull, state: 'closed' }),
    api.pulls.createReview({ ...review, event: 'APPROVE' }),
    api.pulls.createReview({ ...review, event: 'COMMENT' }),
    api.pulls.submitReview({ ...pull, review_id: 1, event: 'COMMENT' }),
    api.pulls.updateReview({ ...pull, review_id: 1, body: 'Other words.' }),
    api.pulls.deletePendingReview({ ...pull, review_id: 1 }),
    api.pulls.createReviewComment({ ...pull, body: 'Public.', commit_id: review.commit_id, path: 'a.txt' }),
    api.pulls.create({ ...at, head: 'release', base: 'main', title: 'Ship', body: '' }),
    api.issues.update({ ...issue, state: 'closed' }),
    api.issues.addLabels({ ...issue, labels: ['automerge'] }),
    api.issues.setLabels({ ...issue, labels: ['loop:done'] }),
    api.git.createRef({ ...at, ref: 'refs/tags/v1', sha: review.commit_id }),
    api.repos.createRelease({ ...at, tag_name: 'v1' }),
    api.actions.reRunWorkflow({ ...at, run_id: 1 }),
    api.activity.markNotificationsAsRead(),
    ask('mutation { resolveReviewThread(input: { threadId: "1" }) { clientMutationId } }'),
    ask(`${QUERIES.threads} mutation { mergePullRequest }`),
  ];
  const problems = await Promise.all(calls.map(problemOf));
  expect(new Set(problems.map(({ kind }) => kind))).toEqual(new Set(['refused']));
  expect(github.requests).toEqual([]);
  // The same review without `event` does leave.
  expect(await problemOf(api.pulls.createReview(review))).toMatchObject({ kind: 'not-found' });
});
