import { concludes, FIX_SPLIT } from '../harness/sample-script.ts';
import { expect, outcomes, test } from './stage.ts';

test.describe.configure({ mode: 'parallel' });

const ANSWER = [concludes({ outcome: 'answered', reply: 'Here is how.', summary: 'Explained.' })];
const PNG = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==',
  'base64',
);
const ANSWER_ONLY = { project: { test: '' } };

test('G8: the owner’s note brings an issue back; Loop X’s own, a bot’s and a label do not', async ({
  stage,
}) => {
  const issue = (await stage.addProject()).addIssue({ title: 'How?' });
  stage.fixerPlays(ANSWER);
  await stage.addLoop(ANSWER_ONLY);
  await stage.run();
  expect(issue.comments).toMatchObject([{ author: 'owner' }]);

  issue.comment('project_7_bot_1a2b', 'Pipeline passed.');
  issue.comment('owner', 'changed the milestone', { system: true });
  issue.edit({ labels: ['question'] });
  expect((await stage.run()).items).toEqual([]);

  issue.comment('owner', 'Please add an example.');
  expect(outcomes(await stage.run())).toEqual(['answered']);
  expect(stage.fixers()).toHaveLength(2);
  expect(stage.fixers()[1].prompt).toMatch(/Here is how[^]*Please add an example/);
});

test('labels and a person’s open merge request keep an issue from the agent', async ({ stage }) => {
  const project = await stage.addProject();
  project.addIssue({ title: 'Not opted in' });
  project.addIssue({ title: 'Excluded', labels: ['loop', 'WontFix'] });
  project.addIssue({ title: 'Taken', labels: ['loop'] });
  project.addIssue({ title: 'Wanted', labels: ['Loop'] });
  await project.push({ branch: 'mine', files: { 'notes.txt': 'started' } });
  project.openMergeRequest({ sourceBranch: 'mine', title: 'Mine', description: 'Closes #3' });
  stage.fixerPlays(ANSWER);
  await stage.addLoop({ ...ANSWER_ONLY, settings: { onlyLabel: 'loop', excludeLabels: ['wontfix'] } });

  const run = await stage.run();

  expect(run.items.map(({ title }) => title)).toEqual(['Wanted']);
  expect(run.receipt.withheld.map(({ what }) => what)).toEqual([
    'team/tally#1',
    'team/tally#2',
    'team/tally#3',
  ]);
});

test('G12: every page of 250 issues and 150 comments is read; the cap applies and the rest wait', async ({
  stage,
}) => {
  const project = await stage.addProject();
  for (let n = 1; n <= 250; n++) project.addIssue({ title: `Question ${n}` });
  for (let n = 1; n <= 150; n++) project.issues[0].comment('reporter', `Remark ${n}.`);
  stage.fixerPlays(ANSWER);
  await stage.addLoop({ ...ANSWER_ONLY, settings: { maxIssues: 2 } });

  const first = await stage.run();
  expect(first.items.map(({ title }) => title)).toEqual(['Question 1', 'Question 2']);
  expect(stage.fixers()[0].prompt.match(/Remark \d+/g)).toHaveLength(150);
  expect(stage.slack.messages[0].text).toContain('248');

  const requests = stage.gitlab.requests.length;
  expect((await stage.run()).items.map(({ title }) => title)).toEqual(['Question 3', 'Question 4']);
  expect(stage.gitlab.requests.length - requests).toBeLessThan(100);
});

test('the agent gets images, lessons, the project’s guide and the owner’s instructions', async ({
  stage,
}) => {
  const project = await stage.addProject({ 'AGENTS.md': 'Prefer small functions.' });
  project.addIssue({ title: 'First' });
  const second = project.addIssue({
    title: 'Second',
    description: `![shot](${project.upload('shot.png', PNG)})`,
  });
  second.comment('teammate', 'Between us: the customer is leaving.', { internal: true });
  second.comment('reporter', 'Any news?');
  stage.fixerPlays([concludes({ outcome: 'answered', reply: 'Done.', lesson: 'Amounts are whole cents.' })]);
  await stage.addLoop(ANSWER_ONLY);
  await stage.call('instructions.set', { loop: stage.id, text: 'Answer in two sentences.' });

  await stage.run();

  const [before, after] = stage.fixers();
  expect(before.prompt).not.toContain('Amounts are whole cents.');
  expect(after.prompt).toContain('Amounts are whole cents.');
  expect(after.images).toMatchObject([{ mediaType: 'image/png' }]);
  expect(after.instructions).toMatch(/Prefer small functions[^]*Answer in two sentences/);
  expect(after.raw).not.toContain('the customer is leaving');
});

test('an internal note is answered in an internal note, and stays out of chat', async ({ stage }) => {
  const issue = (await stage.addProject()).addIssue({ title: 'Slow export' });
  issue.comment('owner', 'Is this the billing outage?', { internal: true });
  stage.fixerPlays([
    concludes({ outcome: 'answered', reply: 'It is the outage.', summary: 'It is the outage.' }),
  ]);
  await stage.addLoop(ANSWER_ONLY);

  await stage.run();

  expect(issue.comments[1]).toMatchObject({
    internal: true,
    body: expect.stringContaining('It is the outage.'),
  });
  expect(stage.slack.messages[0].text).not.toContain('outage');
});

test('one issue runs on demand by its address, even unassigned or handled', async ({ stage }) => {
  const project = await stage.addProject();
  project.addIssue({ title: 'Assigned' });
  const wanted = project.addIssue({ title: 'Unassigned', assignees: [] });
  stage.fixerPlays(ANSWER);
  await stage.addLoop(ANSWER_ONLY);

  await stage.run({ url: wanted.url });
  await stage.run({ url: `${project.url}/-/issues/2#note_1` });
  expect(project.issues.map(({ comments }) => comments.length)).toEqual([0, 2]);

  const foreign = await stage.run({ url: 'https://example.com/team/other/-/issues/1' });
  expect(foreign).toMatchObject({
    status: 'failed',
    problem: { fix: expect.stringContaining('Check the address') },
  });
});

test('a project with no test command is answer-only, whatever the agent claims', async ({ stage }) => {
  const project = await stage.addProject();
  const issue = project.addIssue({ title: 'Fix it' });
  stage.fixerPlays(FIX_SPLIT);
  await stage.addLoop(ANSWER_ONLY);

  expect(outcomes(await stage.run())).toEqual(['failed']);
  expect(await project.pushes()).toEqual([]);
  expect(issue.comments).toEqual([]);
});

test('a second loop on the same project does not answer again', async ({ stage }) => {
  const issue = (await stage.addProject()).addIssue({ title: 'How?' });
  stage.fixerPlays(ANSWER);
  await stage.addLoop(ANSWER_ONLY);
  await stage.addLoop({ ...ANSWER_ONLY, id: `${stage.id}-twin` });

  await stage.run();
  await stage.run({ loop: `${stage.id}-twin` });

  expect(issue.comments).toHaveLength(1);
  expect(stage.fixers()).toHaveLength(1);
});
