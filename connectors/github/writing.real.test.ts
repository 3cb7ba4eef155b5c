import { expect, test } from 'vitest';
import { problemOf } from '../testing/open.ts';
import { openGitHub } from './testing/open.ts';

const LINE = { path: 'a.txt', side: 'RIGHT', line: 2 };
const opening = (project, more?) => ({
  kind: 'change.open',
  project,
  branch: 'loop/fix',
  target: 'main',
  title: 'Fix it',
  body: 'Why.',
  ...more,
});

async function reviewOf(changes, ref, line = 2) {
  const notes = [{ position: { path: 'a.txt', oldPath: 'a.txt', line }, body: 'Here.' }];
  return { kind: 'review.draft', ...ref, range: (await changes.diff(ref)).range, body: 'Overall.', notes };
}

test('two jobs that open the same pull request at once get the same one', async () => {
  const { repository, project, writer, as, writes } = await openGitHub();
  await repository.push({ branch: 'loop/fix' });
  const other = await as({});
  await Promise.all([writer, other.writer].map((each) => each.lookUp(opening(project), 'key1')));
  const effect = opening(project, { resolves: '7' });
  const [one, two] = await Promise.all([writer, other.writer].map((each) => each.perform(effect, 'key1')));
  expect(writes()).toHaveLength(2);
  expect(one).toEqual(two);
  expect(repository.pulls).toMatchObject([
    { url: one.url, body: 'Why.\n\nCloses #7\n\n<!-- loopx:key1 -->' },
  ]);
});

test('a rejection gives GitHub’s own reason, and the closing line takes only a number', async () => {
  const { project, writer } = await openGitHub();
  expect((await problemOf(writer.perform(opening(project), 'key1'))).message).toContain('No commits between');
  const effect = opening(project, { resolves: '1, closes #2' });
  expect(await problemOf(writer.perform(effect, 'key1'))).toMatchObject({ kind: 'refused' });
});

test('a comment for members only is never made public, and a repository called .github takes the others', async () => {
  const { repository, project, writer } = await openGitHub({ path: 'team/.github' });
  const issue = repository.addIssue({ title: 'It crashes' });
  const effect = { kind: 'issue.comment', project, issue: '1', body: 'Done.', internal: true };
  expect((await writer.perform(effect, 'key1')).skipped).toContain('members only');
  expect(issue.comments).toEqual([]);
  await writer.perform({ ...effect, internal: false }, 'key2');
  expect(issue.comments).toHaveLength(1);
});

test('an answer to a summary, a comment, or a line while the owner has a pending review, joins its thread', async () => {
  const { addPull, changes, writer } = await openGitHub();
  const { pull, ref } = await addPull({ branch: 'loop/fix', author: 'owner' });
  pull.review('teammate', 'Needs work.', 'CHANGES_REQUESTED');
  pull.comment('teammate', 'Why?');
  await pull.commentOnLine('teammate', 'And here?', LINE);
  const pending = pull.review('owner', 'My own.', 'PENDING');
  const reply = (thread) => writer.perform({ kind: 'change.reply', ...ref, thread, body: 'Done.' }, thread);
  const before = await changes.threads(ref);
  for (const { id } of before) await reply(id);

  const answer = { origin: 'loopx', body: expect.stringMatching(/^Done\./) };
  expect(await changes.threads(ref)).toMatchObject(
    before.map(({ id, comments }) => ({ id, comments: [...comments, answer] })),
  );
  expect(pull.comments.slice(1).map(({ body }) => body.split('\n')[0])).toEqual(
    before.map(({ comments }) => `↳ ${comments[0].url}`),
  );
  expect(pending).toMatchObject({ state: 'PENDING', body: 'My own.' });
  expect(pull.lineComments).toHaveLength(1);
  for (const thread of ['issuecomment-1', 'x @all'])
    expect(await problemOf(reply(thread))).toMatchObject({ kind: 'not-found' });
});

test('Loop X’s earlier pending review stays as it is, and the next is written once there is room', async () => {
  const { repository, addPull, changes, writer, writes } = await openGitHub();
  const { pull, ref } = await addPull();
  const first = await reviewOf(changes, ref);
  const result = await writer.perform(first, 'key1');
  expect(await writer.perform(first, 'key1')).toEqual(result);
  await repository.push({ branch: 'work', files: { 'b.txt': 'more\n' } });
  const second = await reviewOf(changes, ref);
  expect((await writer.perform(second, 'key2')).skipped).toContain(
    `review of ${first.range.head.slice(0, 7)}`,
  );
  expect(writes()).toHaveLength(1);

  pull.submit(pull.reviews[0]).body = 'The owner’s own summary.';
  expect(await writer.lookUp(first, 'key1')).toEqual(result);
  expect(await writer.perform(second, 'key2')).toEqual(result);
  expect(pull.reviews[1]).toMatchObject({ state: 'PENDING', commit: second.range.head });
});

test('a review with a note outside the diff is not written in part', async () => {
  const { addPull, changes, writer } = await openGitHub();
  const { pull, ref } = await addPull();
  const problem = await problemOf(writer.perform(await reviewOf(changes, ref, 99), 'key1'));
  expect(problem).toMatchObject({
    kind: 'invalid',
    message: expect.stringContaining('could not be resolved'),
  });
  expect(pull.reviews).toEqual([]);
});
