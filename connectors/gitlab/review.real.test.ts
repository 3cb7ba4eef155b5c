import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { inertMarkdown } from '../../core/text/inert.ts';
import { jobOptions, openGitLab, problemOf } from '../testing/open.ts';
import { gitlab as manifest } from './manifest.ts';
import { openSession } from './session.ts';

const at = (line) => ({ path: 'a.txt', oldPath: 'a.txt', line });

async function withRequest(files = { 'a.txt': 'one\ntwo\n' }) {
  const world = await openGitLab();
  await world.project.push({ branch: 'loop/work', files });
  const request = world.project.openMergeRequest({
    sourceBranch: 'loop/work',
    title: 'Work',
    author: 'owner',
  });
  const ref = { project: world.ref.project, change: '1' };
  const { range } = await world.changes.diff(ref);
  const notes = [
    { position: at(1), body: 'First.' },
    { position: at(2), body: 'Second.' },
  ];
  const review = { kind: 'review.draft', ...ref, range, body: 'Overall.', notes };
  const openings = (list) => list.map(({ body }) => body.split('\n')[0]);
  const writes = () => world.gitlab.requests.filter(({ method }) => method !== 'GET');
  return { ...world, request, ref, review, openings, writes };
}

test.each([
  ['drop-after-storing', 0],
  ['drop-after-storing', 1],
  ['drop-after-storing', 2],
  ['bad-gateway', 1],
  ['bad-gateway', 2],
  ['rate-limit', 1],
])('a review that meets %s after %i notes is completed, with none lost or doubled', async (kind, after) => {
  const { gitlab, request, writer, review, openings } = await withRequest();
  const own = { ...request.addDraft('Mine.', { position: at(1) }) };
  gitlab.fault({ kind, after, method: 'POST', retryAfter: 600 });
  await problemOf(writer.perform(review, 'key1'));

  const isWhole = kind === 'drop-after-storing' && after === 2;
  expect((await writer.lookUp(review, 'key1')) !== undefined).toBe(isWhole);
  await writer.perform(review, 'key1');
  expect(openings(request.drafts)).toEqual(['Mine.', 'First.', 'Second.', 'Overall.']);
  expect(request.drafts[0]).toEqual(own);
});

test('a note that the owner published or deleted in between is not written again', async () => {
  const { gitlab, request, writer, review, openings } = await withRequest();
  gitlab.fault({ kind: 'bad-gateway', after: 2, method: 'POST' });
  await problemOf(writer.perform(review, 'key1'));
  request.drafts.shift();
  request.publishDrafts();
  await writer.perform(review, 'key1');
  expect([openings(request.comments), openings(request.drafts)]).toEqual([['Second.'], ['Overall.']]);
});

test('a marker that someone else wrote cannot make a review pass for written', async () => {
  const { request, writer, review } = await withRequest();
  request.comment('teammate', 'Fine.\n\n<!-- loopx:key1:2 -->');
  await writer.perform(review, 'key1');
  expect(request.drafts).toHaveLength(3);
});

test('a note that GitLab will not pin is kept, under the name of its place', async () => {
  const { gitlab, request, writer, review } = await withRequest();
  const position = { path: 'x\n/merge\n@all.txt', oldPath: 'x', line: 3 };
  await writer.perform({ ...review, body: '', notes: [{ position, body: 'Here.' }] }, 'key1');
  expect(request.drafts).toMatchObject([
    { position: undefined, body: expect.stringMatching(/^.*all\.txt:3.*\n\nHere\./) },
  ]);
  expect(request.drafts[0].body).not.toContain('@all');
  expect(gitlab.quickActions).toEqual([]);
});

test('G9: a quick action is refused before any note is written, and inert text runs none when published', async () => {
  const { gitlab, request, writer, ref, review, writes } = await withRequest();
  const body = 'Fine.\n/approve';
  const reply = { kind: 'change.reply', ...ref, thread: request.comment('teammate', 'Why?').id, body };
  for (const effect of [
    reply,
    { ...review, body },
    { ...review, notes: [...review.notes, { position: at(1), body }] },
  ])
    expect(await problemOf(writer.perform(effect, 'key1'))).toMatchObject({ kind: 'refused' });
  expect(writes()).toEqual([]);

  const publish = () =>
    fetch(`${gitlab.url}/api/v4/projects/${ref.project}/merge_requests/1/draft_notes/bulk_publish`, {
      method: 'POST',
      headers: { 'private-token': gitlab.token },
    });
  await writer.perform({ ...review, body: inertMarkdown(body) }, 'key1');
  await writer.perform({ ...reply, body: inertMarkdown(body) }, 'key2');
  await publish();
  expect([request.approved, request.comments.length]).toEqual([false, 5]);
  request.addDraft(body);
  await publish();
  expect(request.approved).toBe(true);
});

test('no call of the SDK can publish, change or delete a draft, resolve a thread, tag or start a pipeline', async () => {
  const { gitlab, ref, writes } = await withRequest();
  const context = { account: 'work', settings: { url: gitlab.url }, routes: manifest.routes };
  const { api } = await openSession({ ...jobOptions(), ...context, secret: async () => gitlab.token });
  const { MergeRequestDraftNotes: drafts, MergeRequestDiscussions: threads } = api;
  const id = ref.project;
  const calls = [
    () => drafts.publish(id, 1, 1),
    () => drafts.publishBulk(id, 1),
    () => drafts.edit(id, 1, 1, { note: 'Changed.' }),
    () => drafts.remove(id, 1, 1),
    () => drafts.create(id, 1, '/approve'),
    () => drafts.create(id, 1, 'Done.', { inReplyToDiscussionId: 'a1', resolveDiscussion: true }),
    () => threads.resolve(id, 1, 'a1', true),
    () => threads.create(id, 1, 'A new thread.'),
    () => threads.editNote(id, 1, 'a1', 1, { resolved: true }),
    () => threads.addNote(id, 1, 'a1', 'Done.', { mergeRequestDiffHeadSha: 'a1' }),
    () => api.Tags.create(id, 'v1', 'main'),
    () => api.Tags.remove(id, 'v1'),
    () => api.ProjectReleases.create(id, { tagName: 'v1' }),
    () => api.Pipelines.create(id, 'main'),
    () => api.Pipelines.retry(id, 1),
    () => api.Pipelines.allVariables(id, 1),
    () => api.Jobs.play(id, 1),
    () => api.TodoLists.done(),
  ];
  for (const call of calls) expect(await problemOf(call())).toMatchObject({ kind: 'refused' });
  expect(writes()).toEqual([]);
});

test('a diff says what GitLab withheld or left out, and what Loop X did not read', async () => {
  const small = Object.fromEntries(
    Array.from({ length: 301 }, (_, count) => [`many/${count}.txt`, `${count}\n`]),
  );
  const { project, changes, ref } = await withRequest({
    'a.bin': '\0\0',
    'b.txt': 'long\n'.repeat(50_000),
    'c.txt': '',
    ...small,
  });
  const { files, isCut } = await changes.diff(ref);
  expect([files.length, isCut]).toEqual([300, true]);
  expect(files.slice(0, 4).map(({ patch }) => patch)).toEqual([
    undefined,
    undefined,
    '',
    '@@ -0,0 +1 @@\n+0\n',
  ]);

  project.diffLimits.files = 2;
  expect(await changes.diff(ref)).toMatchObject({ files: { length: 2 }, isCut: true });
});

test('a diff that moves while it is read, or is not there yet, is waited for', async () => {
  const { gitlab, project, changes, ref } = await withRequest();
  const first = await project.git('rev-parse', 'loop/work');
  const second = await project.push({ branch: 'loop/work', files: { 'b.txt': 'b\n' } });
  await project.git('update-ref', 'refs/heads/loop/work', first);
  // The diff's limits are read when a diff is worked out, which is after its commits are.
  const { diffLimits } = project;
  Object.defineProperty(project, 'diffLimits', {
    get() {
      if (gitlab.requests.at(-1).path.endsWith('/diffs'))
        writeFileSync(join(project.folder, 'refs/heads/loop/work'), `${second}\n`);
      return diffLimits;
    },
  });
  expect(await problemOf(changes.diff(ref))).toMatchObject({ kind: 'unavailable' });
  expect((await changes.diff(ref)).range.head).toBe(second);

  project.openMergeRequest({ sourceBranch: 'not-there', title: 'New' });
  expect(await problemOf(changes.diff({ ...ref, change: '2' }))).toMatchObject({ kind: 'unavailable' });
});

test('a fork’s loop branch is not Loop X’s, and an internal thread is marked and answered internally', async () => {
  const { project, request, changes, writer, ref } = await withRequest();
  project.openMergeRequest({ sourceBranch: 'loop/work', title: 'Fork', author: 'owner', sourceProjectId: 9 });
  expect(await changes.authored()).toMatchObject([{ origin: 'loopx' }, { origin: 'person' }]);

  const thread = request.comment('teammate', 'For us only.', { internal: true }).id;
  await writer.perform({ kind: 'change.reply', ...ref, thread, body: 'Yes.' }, 'key1');
  expect(await changes.threads(ref)).toMatchObject([{ comments: [{ internal: true }, { internal: true }] }]);
});

test('a merge request that GitLab is still checking is not taken to be free of conflicts', async () => {
  const { changes, request, ref } = await withRequest();
  Object.assign(request, { hasConflicts: true, isBeingChecked: true });
  expect(await changes.change(ref)).toMatchObject({ hasConflicts: false, isMergeUnknown: true });
  request.isBeingChecked = false;
  expect(await changes.change(ref)).toMatchObject({ hasConflicts: true, isMergeUnknown: false });
});
