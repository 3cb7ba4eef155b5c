import { expect, test } from 'vitest';
import { diagnosisOf, handOver } from '../../../core/loops/ci-doctor.ts';
import { loopOnGitHub, loopOnGitLab } from './testing/code-host.ts';

const failing = (took, name = 'adds') => ({
  jobs: [
    {
      name: 'test',
      log: `$ npm test\n\u001b[31mFAIL\u001b[0m test/sum.test.js ${name} (${took} ms)\nExpected 3\n`,
    },
  ],
});
const ANSWER = {
  category: 'test',
  cause: 'The sum is wrong.',
  culprit: 'test/sum.test.js',
  quotes: ['FAIL test/sum.test.js adds'],
  fix: 'Add, do not subtract.',
};

async function clinic(loop) {
  return Object.assign(await loopOnGitLab('ci-doctor', loop), { answer: ANSWER });
}

async function openChange(project, branch, author = 'owner') {
  await project.push({ branch, files: { 'src/sum.js': 'a - b\n' } });
  return project.openMergeRequest({ sourceBranch: branch, title: `Work on ${branch}`, author });
}

test('with no project named, it diagnoses the default branch and the owner’s changes, and writes nothing', async () => {
  const scene = await clinic();
  const { project, gitlab } = scene;
  project.runPipeline({ jobs: [{ name: 'deploy', log: `error: ${gitlab.token} was refused` }] });
  (await openChange(project, 'mine')).runPipeline(failing(5));
  (await openChange(project, 'theirs', 'teammate')).runPipeline(failing(5));

  const { items } = await scene.run();
  expect(items.map(({ reference, outcome }) => `${reference} ${outcome}`).toSorted()).toEqual([
    'team/app!1 diagnosed',
    'team/app:main diagnosed',
  ]);
  expect(scene.asked.map(({ access }) => access.mode)).toEqual(['sealed', 'sealed']);
  const prompts = scene.asked.map(({ prompt }) => prompt).join();
  expect(prompts).toContain('error: [redacted] was refused');
  expect(prompts).toContain('+a - b');
  expect(gitlab.requests.filter(({ method }) => method !== 'GET')).toEqual([]);

  expect((await scene.run()).items).toEqual([]);
  expect(scene.asked).toEqual([]);
});

test('only quotations that are in the log, and a culprit that was offered, are kept', async () => {
  const scene = await clinic();
  const change = await openChange(scene.project, 'mine');
  change.runPipeline(failing(5));
  scene.answer = {
    ...ANSWER,
    culprit: 'src/sum.js',
    quotes: ['made up, and in no log', 'js', 'adds (5 ms)\nExpected 3'],
  };
  const run = await scene.run();
  expect(run.items[0].detail).toMatchObject({
    culprit: { kind: 'file', name: 'src/sum.js' },
    evidence: [{ job: 'test', line: 2, text: 'FAIL test/sum.test.js adds (5 ms)\nExpected 3' }],
  });
  expect(run.receipt.withheld).toEqual([{ what: '2 quotations', why: 'The log does not say that.' }]);

  scene.answer = { ...ANSWER, culprit: 'src/other.js', quotes: ['made up, and in no log'] };
  for (const took of [6, 7]) {
    change.runPipeline(failing(took, 'divides'));
    const [guess] = (await scene.run()).items;
    expect(guess.detail.culprit).toBeUndefined();
    expect(guess.summary).toContain('No line of the log confirms this.');
    expect(scene.asked).toHaveLength(1);
  }
});

test('a repeat costs no model call, quotes the new log, and has its culprit checked again', async () => {
  const scene = await clinic();
  (await openChange(scene.project, 'mine')).runPipeline(failing(5));
  scene.answer = { ...ANSWER, culprit: 'src/sum.js' };
  await scene.run();

  const pipeline = scene.project.runPipeline(failing(812));
  const [again] = (await scene.run()).items;
  expect(scene.asked).toEqual([]);
  expect(again.detail).toMatchObject({
    repeat: { times: 2 },
    evidence: [{ text: expect.stringContaining('812 ms') }],
  });
  expect(again.detail.culprit).toBeUndefined();

  await scene.run({ url: pipeline.url });
  expect(scene.asked).toHaveLength(1);
  pipeline.retry(failing(9, 'divides'));
  await scene.run();
  expect(scene.asked).toHaveLength(1);
});

test('the commits since the branch was last green are the suspects', async () => {
  const scene = await clinic();
  scene.project.runPipeline({ status: 'success' });
  await scene.run();
  const guilty = await scene.project.push({ message: 'Subtract' });
  await scene.project.push({ message: 'Mend a typo' });
  scene.project.runPipeline(failing(5));
  scene.answer = { ...ANSWER, culprit: guilty.slice(0, 8) };
  expect((await scene.run()).items[0].detail.culprit).toMatchObject({
    kind: 'commit',
    name: guilty.slice(0, 12),
  });
});

test('a pipeline with no log costs no model call, and a project that is not found is named', async () => {
  const scene = await clinic({ settings: { projects: ['team/gone', 'team/app'] } });
  scene.project.runPipeline({ jobs: [{ name: 'test', reason: 'runner_system_failure' }] });
  const { items, digest } = await scene.run();
  expect(scene.asked).toEqual([]);
  expect(items[0].summary).toMatch(/no log.*test: runner_system_failure/);
  expect(JSON.stringify(digest)).toContain('team/gone');
});

test('a diagnosis goes only to an issues loop that covers its project', async () => {
  const scene = await clinic();
  const { app, project } = scene;
  project.runPipeline(failing(5));
  const [item] = (await scene.run()).items;
  const hand = (more) => app.api('run.request', { ...handOver(item, diagnosisOf(item)), ...more });
  const addFixer = (id, name) => app.addLoop({ id, notify: [], settings: { projects: [{ project: name }] } });

  await addFixer('other', 'team/app-two');
  await expect(hand()).rejects.toThrow('No “Assigned issues” loop covers team/app');
  await expect(hand({ loop: 'other' })).rejects.toThrow('other is not an “Assigned issues” loop that covers');

  await addFixer('fixer', `${project.url}.git`);
  const jobs = [];
  app.world.jobs.run = async (input) => (jobs.push(input), { problems: [], deferred: 0 });
  const [run, twin] = await Promise.all([hand(), hand()]);
  expect(twin.id).toBe(run.id);
  await app.api('run.wait', run);
  await app.api('run.wait', await app.api('run.retry', run));
  const job = {
    loop: { id: 'fixer' },
    request: { target: 'main', text: expect.stringContaining('Expected 3') },
  };
  expect(jobs).toMatchObject([job, job]);
});

test('on GitHub, each failed workflow is diagnosed, and a second attempt is a repeat', async () => {
  const scene = Object.assign(await loopOnGitHub('ci-doctor'), { answer: ANSWER });
  const { repository } = scene;
  const red = (took) => ({
    conclusion: 'failure',
    jobs: [{ ...failing(took).jobs[0], conclusion: 'failure' }],
  });
  const run = repository.addRun(red(5));
  repository.addRun({ workflow: 'Docs', conclusion: 'success' });
  await repository.push({ branch: 'mine', files: { 'a.txt': 'a\n' } });
  repository.openPull({ branch: 'mine', title: 'Mine', author: 'owner' });
  repository.addRun({ branch: 'mine', ...red(6) });
  expect((await scene.run()).items.map(({ title }) => title).toSorted()).toEqual(['Mine (CI)', 'main (CI)']);

  repository.attempt(run, red(7));
  expect((await scene.run()).items).toMatchObject([{ detail: { repeat: { times: 3 } } }]);
  expect(scene.asked).toEqual([]);
});
