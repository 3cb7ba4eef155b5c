import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { DAY } from '../../core/basics.ts';
import { serveOnLoopback } from '../../e2e/stand-ins/loopback.ts';
import { problemOf, stopAfterTest } from '../testing/open.ts';
import { FINE_GRAINED, openGitHub } from './testing/open.ts';

const PNG = Buffer.from('89504e470d0a1a0a0000', 'hex');
const titles = (list) => list.map(({ title }) => title);

test('pull requests in the issue list are not issues, even when they fill a page', async () => {
  const { github, repository, project, issues, peek } = await openGitHub();
  github.site.pageSize = 2;
  for (const branch of ['a', 'b'])
    repository.openPull({ title: 'A pull request', branch, assignees: ['owner'] });
  repository.addIssue({ title: 'An issue', author: 'ghost' });
  expect(await issues.assigned({ id: project })).toMatchObject([
    { title: 'An issue', author: 'ghost', body: '' },
  ]);
  expect(titles(await issues.allAssigned())).toEqual(['An issue']);
  expect(titles((await peek({})).items)).toEqual(['An issue']);
  expect((await problemOf(issues.issue({ project, issue: '1' }))).message).toContain('is a pull request');
});

test('a renamed repository keeps its id, and a transferred issue is not taken for the one it was', async () => {
  const { github, repository, project, as } = await openGitHub();
  const issue = repository.addIssue({ title: 'It crashes' });
  repository.move('group/renamed');
  const { issues, code } = await as({});
  expect(await issues.project('team/app')).toMatchObject({ id: project, path: 'group/renamed' });
  expect((await code.remote(project)).url).toBe(`${github.url}/group/renamed.git`);
  issue.movedTo = (await github.addRepository('team/other')).addIssue({ title: 'It crashes' });
  expect(await problemOf(issues.issue({ project, issue: '1' }))).toMatchObject({ kind: 'not-found' });
});

test('attachments are fetched by their signed addresses without the token, and lookalikes not at all', async () => {
  const { github, repository, project, issues } = await openGitHub();
  const elsewhere = await stopAfterTest(serveOnLoopback(() => ({ status: 200, body: PNG })));
  const [shot, gone] = [repository.attach(PNG), repository.attach(PNG)];
  github.site.files.delete([...github.site.files.keys()][1]);
  const lookalike = `${elsewhere.origin}/storage/user/1/files/11111111-2222-3333-4444-555555555555`;
  const { body } = repository.addIssue({
    title: 'See',
    body: `<img width="9" src="${shot}"> ![](${gone}) ![](${lookalike})`,
  });

  const found = await issues.images({ project, issue: '1' }, [body]);
  expect(found).toMatchObject({ images: [{ bytes: PNG }], skipped: [gone, lookalike] });
  const downloads = github.requests.filter(({ path }) => path.startsWith('/storage/'));
  expect(downloads.map(({ headers }) => headers.authorization)).toEqual([undefined, undefined]);
  expect(elsewhere.requests).toEqual([]);
});

test('work on an issue is told by GitHub’s closing words, by a link made by hand, or by a tracker’s key', async () => {
  const { github, repository, project, code } = await openGitHub();
  const issue = repository.addIssue({ title: 'It crashes' });
  const closing = ['fixes #1', 'Resolved: team/app#1', `CLOSE ${issue.url}`, 'Fix GH-1'];
  const others = [
    'Fixes #10, see #1',
    'Fixes #2 and #1',
    'Implements #1',
    'Prefixes #1',
    'Fixes other/app#1, not #1',
  ];
  for (const body of [...closing, ...others]) repository.openPull({ title: 'Work', branch: body, body });
  repository.addIssue({ title: 'An issue closes nothing', body: 'Fixes #1' });
  const other = await github.addRepository('team/other');
  other.openPull({ title: 'Its own', branch: 'own', body: 'Fixes #1, unlike team/app#1' });
  other.openPull({
    title: 'Far',
    branch: 'loop/far',
    author: 'owner',
    body: 'Fixes team/app#1\n<!-- loopx:k -->',
  });
  issue.linked.push(repository.openPull({ title: '[eng-7] Linked', branch: 'linked' }), repository.pulls[0]);
  repository.openPull({ title: 'ENG-70', branch: 'longer' });

  const changes = await code.changesFor({ project, issue: '1' });
  expect(changes.map(({ branch }) => branch)).toEqual([...closing, 'loop/far', 'linked']);
  expect(changes.filter(({ origin }) => origin === 'loopx')).toEqual([]);
  expect(await code.changesCiting(project, 'ENG-7')).toMatchObject([{ branch: 'linked' }]);
});

test('a fork’s branch of the same name is neither Loop X’s change nor the repository’s CI', async () => {
  const { repository, project, addPull, code, changes, ci } = await openGitHub();
  const { ref } = await addPull({ branch: 'loop/fix', author: 'owner', forkId: 9, body: '<!-- loopx:k -->' });
  repository.addRun({ workflow: 'Lint', conclusion: 'timed_out' });
  repository.addRun({ conclusion: 'success' });
  repository.addRun({ conclusion: 'failure', forkId: 9 });
  expect(await code.changeFrom(project, 'loop/fix')).toBeUndefined();
  expect(await changes.change(ref)).toMatchObject({ origin: 'person' });
  expect(await ci.latest(project, { branch: 'main' })).toMatchObject([
    { name: 'CI', status: 'passed' },
    { name: 'Lint', status: 'failed' },
  ]);
});

test('threads hold lines, review summaries and the conversation, over several pages, and nothing pending', async () => {
  const { github, addPull, changes } = await openGitHub();
  github.site.pageSize = 1;
  const { pull, ref } = await addPull();
  const onLine = (body, side, line, ...review) =>
    pull.commentOnLine('teammate', body, { path: 'a.txt', side, line }, ...review);
  pull.comment('Copilot', 'A summary.');
  const removed = await onLine(
    'Why remove?',
    'LEFT',
    2,
    pull.review('teammate', 'Needs work.', 'CHANGES_REQUESTED'),
  );
  (await onLine('And here.', 'RIGHT', 3)).resolved = true;
  pull.replyTo(removed, 'owner', 'It was wrong.');
  pull.review('teammate', '', 'APPROVED');
  pull.review('teammate', 'Old news.', 'DISMISSED');
  await pull.commentOnLine('owner', 'Not sent.', removed, pull.review('owner', 'Nor this.', 'PENDING'));

  const file = { path: 'a.txt', oldPath: 'a.txt' };
  const threads = await changes.threads(ref);
  expect(
    threads.map(({ comments, resolved, position }) => [comments.map(({ body }) => body), resolved, position]),
  ).toEqual([
    [['A summary.'], false, undefined],
    [['Needs work.'], false, undefined],
    [['Why remove?', 'It was wrong.'], false, { ...file, oldLine: 2 }],
    [['And here.'], true, { ...file, oldLine: 3, line: 3 }],
    [['Old news.'], true, undefined],
  ]);
  expect(threads[0].comments[0].origin).toBe('bot');
});

test('a diff says when files are left out or a patch is withheld', async () => {
  const { repository, addPull, changes } = await openGitHub();
  const { ref } = await addPull();
  await repository.push({ branch: 'work', files: { 'big.txt': 'x\n'.repeat(50_000), 'last.txt': 'x\n' } });
  repository.fileLimit = 2;
  expect(await changes.diff(ref)).toMatchObject({
    isCut: true,
    files: [{ patch: expect.any(String) }, { patch: undefined }],
  });
});

test('checks weigh Actions, other apps and statuses, as far as the token may read them', async () => {
  const { repository, addPull, changes, as } = await openGitHub();
  const { pull, ref } = await addPull();
  const checks = async (from = changes) => (await from.change(ref)).checks;
  expect(await checks()).toBeUndefined();
  repository.addRun({ branch: 'work', conclusion: 'failure' });
  repository.addRun({ branch: 'work', conclusion: 'success' });
  expect(await checks()).toBe('passed');
  repository.statuses.set(pull.head, 'pending');
  expect(await checks()).toBe('running');
  repository.checks.set(pull.head, 'failure');
  expect([await checks(), await checks((await as(FINE_GRAINED)).changes)]).toEqual(['failed', 'running']);
});

test('a team’s review counts only when asked for, and a search that gave up is no short list', async () => {
  const { github, repository, changes, as } = await openGitHub();
  github.site.pageSize = 1;
  repository.openPull({ title: 'By name', branch: 'a', reviewers: ['owner'] });
  repository.openPull({ title: 'By team', branch: 'b', teamReviewers: ['owner'] });
  expect(titles(await changes.toReview())).toEqual(['By name']);
  expect(titles(await (await as({}, { teamReviews: true })).changes.toReview())).toEqual([
    'By name',
    'By team',
  ]);
  github.site.searchTimesOut = true;
  expect(await problemOf(changes.toReview())).toMatchObject({ kind: 'unavailable' });
});

test('a job’s log is fetched from the file store without the token, on another host or on GitHub’s own', async () => {
  const { github, repository, project, ci } = await openGitHub();
  repository.addRun({ conclusion: 'failure', jobs: [{ name: 'test', conclusion: 'failure', log: 'red' }] });
  const [job] = await ci.failedJobs((await ci.latest(project, { branch: 'main' }))[0]);
  expect(job.reason).toBe('failure: Run test');
  for (const store of [github.fileStore, github]) {
    github.site.fileStore = store.origin;
    expect(await text(ci.log(job))).toBe('red');
    expect(store.requests.at(-1).path).toContain('/_services/');
    expect(JSON.stringify(store.requests.at(-1))).not.toContain(github.token);
  }
  for (const [status, kind] of [
    [404, 'not-found'],
    [401, 'unavailable'],
  ]) {
    const store = await stopAfterTest(serveOnLoopback(() => ({ status, body: '<Error/>' })));
    github.site.fileStore = store.origin;
    expect(await problemOf(text(ci.log(job)))).toMatchObject({ kind });
  }
});

test('a squashed pull request is found for its range, whose commits have several pages', async () => {
  const { github, repository, project, addPull, tags } = await openGitHub();
  github.site.pageSize = 1;
  const from = await repository.git('rev-parse', 'main');
  await (await addPull()).pull.merge({ squash: true });
  const range = await tags.between(project, from, await repository.push({ message: 'Release' }));
  expect(range).toMatchObject({
    commits: [{ message: 'Reword it' }, { message: 'Release' }],
    changes: [{ change: '1' }],
    isCut: false,
  });
});

test('to-dos are recent notifications, or come from the search where a token cannot read those', async () => {
  const { repository, todos, as } = await openGitHub();
  const pull = repository.openPull({ title: 'Review me', branch: 'a', reviewers: ['owner'], body: '@owner' });
  repository.addIssue({ title: 'Mine' });
  repository.addIssue({ title: 'Ask', assignees: [] }).comment('teammate', '@owner?');
  repository.notify({ reason: 'review_requested', title: 'Review me', subject: '/pulls/1' });
  repository.notify({ reason: 'subscribed', title: 'Only watched', subject: '/issues/2' });
  repository.notify({
    reason: 'mention',
    title: 'Long ago',
    updatedAt: new Date(Date.now() - 20 * DAY).toISOString(),
  });
  const review = { reason: 'review', reference: 'team/app#1', url: pull.url };
  expect(await todos.pending()).toMatchObject([review]);
  expect(await (await as(FINE_GRAINED)).todos.pending()).toMatchObject([
    { reason: 'mentioned', title: 'Ask' },
    { reason: 'assigned', title: 'Mine' },
    review,
  ]);
});

test('a pull request that GitHub is still checking is not taken to be free of conflicts', async () => {
  const { repository, changes, addPull } = await openGitHub();
  const { pull, ref } = await addPull();
  await repository.push({ files: { 'a.txt': 'one\nII\nthree\n' } });
  pull.isBeingChecked = true;
  expect(await changes.change(ref)).toMatchObject({ hasConflicts: false, isMergeUnknown: true });
  pull.isBeingChecked = false;
  expect(await changes.change(ref)).toMatchObject({ hasConflicts: true, isMergeUnknown: false });
});
