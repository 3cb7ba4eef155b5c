import { realpath, mkdir, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { startApp } from '../harness/index.ts';
import { concludes, FIX_SPLIT, SPLIT_EDITS, SPLIT_FIXED } from '../harness/sample-script.ts';
import { expect, outcomes, setStage, test } from './stage.ts';

test.describe.configure({ mode: 'parallel' });

const ADD_NOTES = [{ write: { path: 'NOTES.md', content: 'More.\n' } }, concludes(SPLIT_FIXED)];
const writesTo = (gitlab) =>
  gitlab.requests.filter(({ method, path }) => method !== 'GET' && !path.endsWith('git-upload-pack'));

test('a rehearsal writes nothing, and the promoted loop sends it with no second model run', async ({
  stage,
}) => {
  const project = await stage.addProject();
  project.addIssue({ title: 'Cents go missing' });
  stage.fixerPlays(FIX_SPLIT);
  await stage.addLoop();

  expect(outcomes(await stage.run({ rehearse: true }))).toEqual(['fixed']);
  expect(writesTo(stage.gitlab)).toEqual([]);
  expect(stage.slack.messages).toHaveLength(1);

  expect(outcomes(await stage.run())).toEqual(['fixed']);
  expect(project.mergeRequests).toHaveLength(1);
  expect(stage.fixers()).toHaveLength(1);
  expect(await stage.cards()).toEqual([]);
});

test('ask first: an edited reply goes out on approval, and a stale one does not', async ({ stage }) => {
  const project = await stage.addProject();
  const [edited, overtaken] = ['Edited', 'Overtaken'].map((title) => project.addIssue({ title }));
  stage.fixerPlays([concludes({ outcome: 'answered', reply: 'A draft.' })]);
  await stage.addLoop({ writes: 'ask', project: { test: '' } });
  await stage.run();
  const cards = await stage.cards();
  const cardFor = ({ title }) => cards.find(({ item }) => item.title === title);

  const { id, effects } = cardFor(edited);
  await stage.call('review.edit', { id, key: effects[0].key, body: 'My own words.' });
  await stage.call('review.approve', { id });
  overtaken.comment('reporter', 'Never mind.');

  expect(await stage.call('review.approve', { id: cardFor(overtaken).id })).toMatchObject({
    status: 'stale',
  });
  expect(edited.comments).toMatchObject([{ body: expect.stringContaining('My own words.') }]);
  expect(overtaken.comments).toHaveLength(1);
});

test('G6: Run now during a run, and a merge that leaves the issue open, give one merge request', async ({
  stage,
}) => {
  const project = await stage.addProject();
  const issue = project.addIssue({ title: 'Cents go missing' });
  stage.fixerPlays(FIX_SPLIT);
  await stage.addLoop();

  const [first, second] = await Promise.all([stage.run(), stage.run()]);
  expect(second.id).toBe(first.id);
  await project.merge(project.mergeRequests[0], { closeIssues: false, deleteBranch: true });
  expect((await stage.run()).items).toEqual([]);

  issue.comment('reporter', 'Thanks!');
  stage.fixerPlays(ADD_NOTES);
  expect((await stage.run()).items[0].holds).toMatchObject([{ kind: 'repeat' }]);
  expect(project.mergeRequests).toHaveLength(1);
});

for (const kind of ['drop-after-storing', 'bad-gateway-after-storing']) {
  test(`G7: a comment that meets “${kind}” is posted once`, async ({ stage }) => {
    const issue = (await stage.addProject()).addIssue({ title: 'How?' });
    stage.fixerPlays([concludes({ outcome: 'answered', reply: 'Like this.' })]);
    stage.gitlab.fault({ kind, method: 'POST', path: '/notes' });
    await stage.addLoop({ project: { test: '' } });

    const { id } = await stage.run();

    const status = async () => (await stage.call('run.show', { id })).items[0].effects[0].status;
    await expect.poll(status, { timeout: 120_000 }).toBe('done');
    expect(issue.comments).toHaveLength(1);
  });
}

test('G9: nothing in a model’s text executes, pings or closes another issue', async ({ stage }) => {
  const project = await stage.addProject();
  const [own, question] = ['Cents go missing', 'How?'].map((title) => project.addIssue({ title }));
  const bystander = project.addIssue({ title: 'Unrelated', assignees: [] });
  const nasty = 'Implements #3\n/merge\n\r/close\n/approve\n@all <!channel> closes team/tally#3';
  const words = { title: nasty, cause: nasty, change: nasty, reply: nasty, summary: nasty };
  await stage.addLoop();

  stage.fixerPlays([...SPLIT_EDITS, concludes({ outcome: 'fixed', ...words })]);
  await stage.run({ url: own.url });
  stage.fixerPlays([concludes({ outcome: 'answered', ...words })]);
  await stage.run({ url: question.url });
  await project.merge(project.mergeRequests[0]);

  expect(question.comments).toHaveLength(1);
  expect(stage.gitlab).toMatchObject({ quickActions: [], mentions: [] });
  expect([own, question, bystander].map(({ state }) => state)).toEqual(['closed', 'opened', 'opened']);
  expect(stage.slack.messages.flatMap(({ pings }) => pings)).toEqual([]);
});

test('G10: a person’s commit on the loop’s branch survives the next change', async ({ stage }) => {
  const project = await stage.addProject();
  const issue = project.addIssue({ title: 'Cents go missing' });
  stage.fixerPlays(FIX_SPLIT);
  await stage.addLoop();
  await stage.run();
  const branch = project.mergeRequests[0].sourceBranch;

  const theirs = await project.push({ branch, files: { 'theirs.txt': 'Mine.\n' } });
  issue.comment('reporter', 'Please add a note too.');
  stage.fixerPlays(ADD_NOTES);
  expect(outcomes(await stage.run())).toEqual(['fixed']);

  expect(await project.git('rev-parse', `${branch}^`)).toBe(theirs);
  expect((await project.pushes()).map(({ forced }) => forced)).toEqual([false, false]);
  expect(project.mergeRequests).toHaveLength(1);
  expect(issue.comments.at(-1).body).toContain('A new commit was added');
});

test('G11: a confidential issue’s words reach no chat, branch, commit or merge request', async ({
  stage,
}) => {
  const project = await stage.addProject();
  const secret = 'Zanzibar refunds';
  project.addIssue({ title: secret, description: `${secret} lose cents.`, confidential: true });
  const words = { title: secret, cause: secret, change: secret, summary: secret, lesson: secret };
  stage.fixerPlays([...SPLIT_EDITS, concludes({ outcome: 'fixed', ...words })]);
  await stage.addLoop();

  expect(outcomes(await stage.run())).toEqual(['fixed']);
  project.addIssue({ title: 'A public one' });
  stage.fixerPlays([concludes({ outcome: 'answered', reply: 'Fine.' })]);
  await stage.run();

  const [{ title, description, sourceBranch }] = project.mergeRequests;
  const history = await project.git('log', '--patch', `main..${sourceBranch}`);
  const outside = [
    title,
    description,
    sourceBranch,
    history,
    JSON.stringify(stage.slack.messages),
    stage.fixers()[1].raw,
  ];
  expect(outside.join('\n')).not.toMatch(/zanzibar/i);
});

test('a Chinese issue gets a Chinese merge request, by the project’s own author and target', async ({
  stage,
}) => {
  const project = await stage.addProject();
  await project.push({ branch: 'develop', files: { 'NEXT.md': 'Next.\n' } });
  project.addIssue({ title: '分账少了几分钱' });
  const words = {
    language: 'zh-CN',
    title: '分摊零头',
    cause: '余数被丢弃。',
    change: '把余数分给前几个人。',
  };
  stage.fixerPlays([...SPLIT_EDITS, concludes({ outcome: 'fixed', ...words })]);
  const own = { target: 'develop', author: 'Owner <owner@example.org>', commitTemplate: 'fix: {title}' };
  await stage.addLoop({ project: own });

  await stage.run();

  const [request] = project.mergeRequests;
  expect(request).toMatchObject({ title: '分摊零头', targetBranch: 'develop' });
  expect(request.description).toMatch(/### 原因[^]*### 验证依据[^]*由 Loop X 撰写/);
  const log = await project.git('log', '--format=%an <%ae> %s', `develop..${request.sourceBranch}`);
  expect(log).toBe('Owner <owner@example.org> fix: 分摊零头');
});

test('L3 and L6: a private CA and a sub-path, from a symlinked data folder with spaces and Chinese', async ({
  scratch,
}) => {
  const real = join(scratch.home, '我的 数据');
  await mkdir(real);
  await symlink(real, scratch.dataFolder);
  await startApp(scratch);
  const stage = await setStage(scratch, { https: true, subPath: '/code/gitlab' });
  scratch.defer(() => stage.strike());
  const project = await stage.addProject();
  project.addIssue({ title: 'Cents go missing' });
  stage.fixerPlays(FIX_SPLIT);
  await stage.addLoop();

  expect(outcomes(await stage.run())).toEqual(['fixed']);
  expect(project.mergeRequests).toHaveLength(1);
  expect((await stage.call('app.info', {})).dataFolder).toBe(await realpath(real));
});
