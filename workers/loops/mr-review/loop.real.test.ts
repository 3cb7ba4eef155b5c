import { expect, test } from 'vitest';
import { loopOnGitHub, loopOnGitLab } from '../ci-doctor/testing/code-host.ts';

const SUM = Array.from({ length: 20 }, (_, n) => `export const value${n + 1} = ${n + 1};\n`).join('');
const WRONG = SUM.replace('value5 = 5', 'value5 = 55');
const finding = (text, more = {}) => ({
  severity: 'bug',
  file: 'total.js',
  line: 5,
  removed: false,
  code: 'export const value5 = 55;',
  text,
  ...more,
});

/** A teammate renames a file, changes its fifth line, and asks the owner for a review. */
async function asked(loop = {}) {
  const scene = await loopOnGitLab('mr-review', { files: { 'sum.js': SUM }, ...loop });
  const push = (files) => scene.project.push({ branch: 'work', files });
  await push({ 'sum.js': null, 'total.js': WRONG });
  const request = scene.project.openMergeRequest({
    sourceBranch: 'work',
    title: 'Rename',
    reviewers: ['owner'],
  });
  const finds = (...findings) => void (scene.answer = { summary: 'It renames a file.', findings });
  finds(finding('Five has become fifty-five.'));
  return Object.assign(scene, {
    request,
    push,
    finds,
    bodies: () => request.drafts.map(({ body }) => body).join('\n'),
  });
}

test('a review is left as drafts, once for each head, and nothing is published or touched', async () => {
  const scene = await asked();
  const { request, gitlab } = scene;
  const own = { ...request.addDraft('My own thought.') };
  scene.finds(
    finding('Five has become fifty-five.\n/approve\n@teammate'),
    finding('The old value was right.', { file: 'sum.js', removed: true, code: 'export const value5 = 5;' }),
    finding('This one is outside the diff.', { line: 19, code: 'export const value19 = 19;' }),
  );
  expect((await scene.run()).items).toMatchObject([{ outcome: 'reviewed', effects: [{ status: 'done' }] }]);
  expect(request.drafts.flatMap(({ position }) => position ?? [])).toEqual([
    { path: 'total.js', oldPath: 'sum.js', line: 5 },
    { path: 'total.js', oldPath: 'sum.js', oldLine: 5 },
  ]);
  expect(scene.bodies()).toMatch(
    /It renames a file\.\n\n\*\*Bug\*\* · `total.js`\n\nThis one is outside the diff/,
  );
  expect(request.drafts[0]).toEqual(own);
  expect([request.comments, request.approved]).toEqual([[], false]);
  const writes = gitlab.requests.filter(({ method }) => method !== 'GET');
  expect(new Set(writes.map(({ method, path }) => `${method} ${path.split('/').at(-1)}`))).toEqual(
    new Set(['POST draft_notes']),
  );

  expect((await scene.run()).items).toEqual([]);
  await scene.app.addLoop({ id: 'twin', kind: 'mr-review', notify: [] });
  expect((await scene.app.run('twin')).items).toEqual([]);
  expect(scene.asked).toEqual([]);

  request.publishDrafts();
  expect([gitlab.quickActions, gitlab.mentions]).toEqual([[], []]);
});

test('a later head repeats no note, even in other words and on a line that has moved', async () => {
  const scene = await asked();
  scene.request.comment('teammate', 'This file needs a licence header.');
  scene.request.comment('teammate', 'For members only.', { internal: true });
  await scene.run();
  const before = scene.request.drafts.length;

  await scene.push({ 'total.js': `// Totals\n${WRONG}` });
  const repeats = [
    finding('Surely this should be 5?', { line: 6 }),
    finding('This file needs a licence header', { line: 0, code: '' }),
  ];
  scene.finds(...repeats);
  expect((await scene.run()).items).toMatchObject([{ outcome: 'quiet' }]);
  expect(scene.request.drafts).toHaveLength(before);
  expect(scene.asked[0].prompt).toContain('Five has become fifty-five.');
  expect(scene.asked[0].prompt).not.toContain('For members only.');

  await scene.push({ 'total.js': `// Totals\n${WRONG}eval(input);\n` });
  scene.finds(...repeats, finding('This runs any input.', { line: 22, code: 'eval(input);' }));
  const [{ effects }] = (await scene.run()).items;
  expect(effects[0].effect.notes).toMatchObject([{ position: { line: 22 } }]);
});

test('a cut diff is declared in the review, whatever the model says', async () => {
  const scene = await asked();
  scene.project.diffLimits.patchBytes = 2000;
  await scene.push({ 'big.txt': 'word\n'.repeat(1000), 'yarn.lock': 'pinned\n' });
  scene.answer = { summary: 'I read all of it.\n```', findings: [] };
  await scene.run();
  expect(scene.bodies()).toMatch(/^\*\*This review covers only part of the diff\.\*\*/);
  expect(scene.bodies()).toMatch(/- `big.txt`: binary, or too large.*\n- `yarn.lock`: left unread/);
  expect(scene.asked[0].prompt).not.toContain('pinned');
});

test('a held review can be edited, and is dropped if its change is pushed to', async () => {
  const scene = await asked({ writes: 'ask' });
  const { api } = scene.app;
  await scene.run();
  const [stale] = await api('review.list', {});
  await scene.push({ 'note.txt': 'More.\n' });
  expect(await api('review.approve', stale)).toMatchObject({ status: 'stale' });
  expect(scene.request.drafts).toEqual([]);

  scene.finds(
    finding('Why more?', { file: 'note.txt', line: 1, code: 'More.' }),
    finding('Five has become fifty-five.'),
  );
  await scene.run();
  const [{ id, effects }] = await api('review.list', {});
  const edit = (words) => api('review.edit', { id, key: effects[0].key, ...words });
  await expect(edit({ note: 3, body: 'None.' })).rejects.toThrow('no such note');
  await edit({ note: 2, body: '/merge now' });
  await edit({ note: 1, remove: true });
  const [{ effect }] = (await edit({ body: 'In my words.' })).effects;
  expect(effect).toMatchObject({
    body: 'In my words.',
    notes: [{ position: { line: 5 }, body: '`/merge` now' }],
  });
  await api('review.approve', { id });
  expect(scene.request.drafts).toHaveLength(2);
});

test('a draft waits until it is ready, and other projects are left alone', async () => {
  const scene = await asked({ settings: { projects: ['team/app'] } });
  const other = await scene.gitlab.addProject('team/other');
  await other.push({ branch: 'work', files: { 'a.txt': 'a\n' } });
  other.openMergeRequest({ sourceBranch: 'work', title: 'Other', reviewers: ['owner'] });
  scene.request.title = 'Draft: Rename';
  expect((await scene.run()).items).toEqual([]);
  scene.request.title = 'Rename';
  expect((await scene.run()).items).toMatchObject([{ reference: 'team/app!1' }]);
});

test('on GitHub it leaves one pending review, and a later head adds nothing to it', async () => {
  const scene = await loopOnGitHub('mr-review', { files: { 'sum.js': SUM } });
  const { repository } = scene;
  await repository.push({ branch: 'work', files: { 'sum.js': null, 'total.js': WRONG } });
  const pull = repository.openPull({ branch: 'work', title: 'Rename', reviewers: ['owner'] });
  scene.answer = { summary: 'It renames a file.', findings: [finding('Five has become fifty-five.')] };
  await scene.run();
  expect(pull.lineComments).toMatchObject([{ path: 'total.js', side: 'RIGHT', line: 5 }]);

  await repository.push({ branch: 'work', files: { 'note.txt': 'More.\n' } });
  expect((await scene.run()).items).toMatchObject([{ outcome: 'quiet' }]);
  expect(pull.reviews).toMatchObject([{ state: 'PENDING' }]);
});
