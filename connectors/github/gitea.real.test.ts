// What Gitea's API has in common with GitHub's. Search, timelines, patches, line comments and GraphQL differ.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startGitea } from '../../e2e/servers/gitea.ts';
import { waitFor } from '../../e2e/harness/wait.ts';
import { openAccount, problemOf } from '../testing/open.ts';

let gitea;
beforeAll(async () => {
  gitea = await startGitea();
  await Promise.all(['teammate', 'outsider'].map(gitea.addUser));
});
afterAll(() => gitea?.stop());

async function setUp(name) {
  const repository = await gitea.addRepository(name, { files: { 'a.txt': 'one\n' } });
  await repository.api('PUT', '/collaborators/teammate', { permission: 'write' });
  const account = await openAccount('github', gitea.settings, gitea.token);
  return { repository, project: repository.id, ...account };
}

test('assigned issues are read over pages without pull requests, commented on and labelled', async () => {
  const { repository, project, issues, writer, test: testAccount } = await setUp('issues');
  const add = (title, assignee = 'owner') =>
    repository.api('POST', '/issues', { title, assignees: [assignee] }, 'teammate');
  for (const title of ['一', 'Two', 'Three', 'Four']) await add(title);
  await add('Theirs', 'teammate');
  await repository.push({ branch: 'work', files: { 'b.txt': 'b\n' } });
  await repository.api('POST', '/pulls', {
    title: 'A pull request',
    head: 'work',
    base: 'main',
    assignees: ['owner'],
  });
  await repository.api('PATCH', '', { name: 'renamed' });
  const found = await issues.project(project);
  expect(await issues.projects('renam')).toEqual([found]);
  const assigned = await issues.assigned(found);
  expect(assigned.map(({ title }) => title)).toEqual(['一', 'Two', 'Three', 'Four']);
  const ref = await issues.locate(assigned[0].url);
  expect(await issues.issue(ref)).toEqual(assigned[0]);

  await gitea.api('POST', '/repos/owner/renamed/issues/1/comments', { body: 'Me too.' }, 'teammate');
  const comment = { kind: 'issue.comment', ...ref, body: 'Done.', internal: false };
  expect(await writer.lookUp(comment, 'key1')).toBeUndefined();
  expect(await writer.perform(comment, 'key1')).toEqual(await writer.lookUp(comment, 'key1'));
  expect(await issues.comments(ref)).toMatchObject([
    { author: 'teammate', origin: 'person' },
    { origin: 'loopx' },
  ]);

  // Gitea answers 200 and drops a label that the repository lacks.
  const label = { kind: 'issue.label', ...ref, label: 'loop:needs-human' };
  expect(await problemOf(writer.perform(label, 'key2'))).toMatchObject({ kind: 'forbidden' });
  await gitea.api('POST', '/repos/owner/renamed/labels', { name: label.label, color: 'cccccc' });
  expect(await writer.perform(label, 'key2')).toEqual(await writer.lookUp(label, 'key2'));
  expect(await issues.issue(ref)).toMatchObject({ open: true, labels: [label.label] });

  expect(await testAccount()).toMatchObject({ identity: '@owner', missing: [] });
  const stranger = await openAccount('github', gitea.settings, 'made-up');
  expect(await problemOf(stranger.test())).toMatchObject({ kind: 'signed-out' });
});

test('a pull request is opened once and answered, and its merge closes the issue and is in the next range', async () => {
  const { repository, project, issues, code, changes, tags, writer } = await setUp('pulls');
  const from = await repository.git('rev-parse', 'main');
  await repository.api('POST', '/issues', { title: 'It crashes' });
  const head = await repository.push({ branch: 'loop/fix', files: { 'a.txt': 'two\n' } });
  const effect = {
    kind: 'change.open',
    project,
    branch: 'loop/fix',
    target: 'main',
    title: 'Fix it',
    body: 'Why.',
    resolves: '1',
  };
  const result = await writer.perform(effect, 'key1');
  expect(await writer.perform(effect, 'key2')).toEqual(result);
  const ref = await changes.locate(result.url);
  await repository.api('POST', `/statuses/${head}`, { state: 'failure', context: 'test' });
  expect(await changes.change(ref)).toMatchObject({ ...result, head, origin: 'loopx', checks: 'failed' });

  await repository.api('POST', '/issues/2/comments', { body: 'Why?' }, 'teammate');
  const [{ id: thread }] = await changes.threads(ref);
  await writer.perform({ kind: 'change.reply', ...ref, thread, body: 'Because.' }, 'key3');
  expect(await changes.threads(ref)).toMatchObject([{ comments: [{ body: 'Why?' }, { origin: 'loopx' }] }]);
  expect([await changes.canWrite(project, 'teammate'), await changes.canWrite(project, 'outsider')]).toEqual([
    true,
    false,
  ]);

  await waitFor('the merge', () =>
    repository.api('POST', '/pulls/2/merge', { Do: 'squash' }).then(() => true),
  );
  expect(await code.changeFrom(project, 'loop/fix')).toMatchObject({
    ...result,
    state: 'merged',
    origin: 'loopx',
  });
  expect(await issues.issue({ project, issue: '1' })).toMatchObject({ open: false });
  await repository.api('POST', '/tags', { tag_name: 'v1', target: 'main', message: 'Annotated.' });
  const [{ commit: to }] = await tags.list(project);
  expect(await tags.between(project, from, to)).toMatchObject({
    commits: [{ id: to }],
    changes: [ref],
    isCut: false,
  });
});

test('a review without an event stays pending and unseen, and a second one leaves it alone', async () => {
  const { repository, project, changes, writer } = await setUp('reviews');
  const head = await repository.push({ branch: 'work', files: { 'a.txt': 'two\n' } });
  await repository.api('POST', '/pulls', { title: 'Work', head: 'work', base: 'main' }, 'teammate');
  const ref = { project, change: '1' };
  const review = {
    kind: 'review.draft',
    ...ref,
    range: { base: head, start: head, head },
    body: 'Overall.',
    notes: [],
  };
  expect(await writer.perform(review, 'key1')).toEqual(await writer.lookUp(review, 'key1'));
  // Gitea itself would write over the first.
  expect((await writer.perform({ ...review, body: 'Again.' }, 'key2')).skipped).toContain('still pending');
  expect(await changes.drafts(ref)).toMatchObject([
    { body: expect.stringMatching(/^Overall/), origin: 'loopx' },
  ]);
  expect((await repository.api('GET', '/pulls/1/reviews', undefined, 'teammate')).filter(Boolean)).toEqual(
    [],
  );
});
