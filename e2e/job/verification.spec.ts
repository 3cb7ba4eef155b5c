import {
  BREAK_TIP,
  concludes,
  FIX_SPLIT,
  isReviewer,
  play,
  reviews,
  SPLIT_EDITS,
  SPLIT_FIXED,
} from '../harness/sample-script.ts';
import { expect, outcomes, test } from './stage.ts';

test.describe.configure({ mode: 'parallel' });

const RED_TEST = { 'test/red.test.js': "throw new Error('broken before');\n" };

async function oneIssue(stage, files) {
  const project = await stage.addProject(files);
  return { project, issue: project.addIssue({ title: 'Cents go missing' }) };
}

test('the other CLI reviews, and its disagreement escalates', async ({ stage }) => {
  const { project, issue } = await oneIssue(stage);
  stage.fixerPlays(FIX_SPLIT, reviews({ agrees: false, reason: 'It ignores negative bills.' }));
  await stage.addLoop({ settings: { reviewer: 'codex' } });

  expect(outcomes(await stage.run())).toEqual(['escalated']);

  expect(stage.model.requests.filter(isReviewer)).toMatchObject([{ agent: 'codex' }]);
  expect(stage.fixers()).toMatchObject([{ agent: 'claude' }]);
  expect(issue.comments[0].body).toContain('It ignores negative bills.');
  expect(await project.pushes()).toEqual([]);
});

test('a second attempt, where allowed, gets the failure as feedback', async ({ stage }) => {
  const { project, issue } = await oneIssue(stage);
  const repair = [{ run: 'git show HEAD:src/tip.js > src/tip.js' }, ...FIX_SPLIT];
  stage.script((conversation) => {
    if (isReviewer(conversation)) return reviews();
    return play(conversation.prompt.includes('200 !== 125') ? repair : BREAK_TIP, conversation);
  });
  await stage.addLoop({ settings: { secondAttempt: true } });

  expect(outcomes(await stage.run())).toEqual(['fixed']);

  expect(await project.git('rev-list', '--count', `main..${project.mergeRequests[0].sourceBranch}`)).toBe(
    '1',
  );
  expect(issue.comments).toEqual([]);
});

test('a claimed fix that changes nothing is escalated', async ({ stage }) => {
  const { issue } = await oneIssue(stage);
  stage.fixerPlays([concludes(SPLIT_FIXED)]);
  await stage.addLoop();

  expect(outcomes(await stage.run())).toEqual(['escalated']);
  expect(issue.comments[0].body).toContain('changed no file');
});

test('G2: a failed set-up is the owner’s problem, and the issue hears nothing', async ({ stage }) => {
  const { issue } = await oneIssue(stage);
  await stage.addLoop({ project: { setup: 'echo no registry; exit 7' } });

  const run = await stage.run();

  expect(run.items).toMatchObject([{ outcome: 'failed', problem: { kind: 'project' } }]);
  expect(stage.model.requests).toEqual([]);
  expect(issue).toMatchObject({ comments: [], labels: [] });
  expect(stage.slack.messages[0].text).toContain('Set-up failed');
});

test('G5: signing that cannot work is found before an agent is spent', async ({ stage }) => {
  const { issue } = await oneIssue(stage);
  await stage.addLoop({ project: { signCommits: true } });

  expect((await stage.run()).problem.message).toContain('Commit signing failed');
  expect(stage.model.requests).toEqual([]);
  expect(issue.comments).toEqual([]);
});

test('G3: on a red target the owner is told, the fix gets no blame, and waiting costs nothing', async ({
  stage,
}) => {
  const { project, issue } = await oneIssue(stage, RED_TEST);
  stage.fixerPlays(FIX_SPLIT);
  await stage.addLoop();

  expect(outcomes(await stage.run())).toEqual(['waiting']);
  expect(stage.slack.messages[0].text).toContain('already fail on main');
  expect(outcomes(await stage.run())).toEqual(['waiting']);
  expect(stage.fixers()).toHaveLength(1);
  expect(issue).toMatchObject({ comments: [], labels: [] });

  await project.push({ files: { 'test/red.test.js': null } });
  expect(outcomes(await stage.run())).toEqual(['fixed']);
});

test('a fix that turns a red target green is proposed, and says that it was red', async ({ stage }) => {
  const [{ write: failingTest }, edit] = SPLIT_EDITS;
  const { project } = await oneIssue(stage, { [failingTest.path]: failingTest.content });
  stage.fixerPlays([edit, concludes(SPLIT_FIXED)]);
  await stage.addLoop();

  expect((await stage.run()).items).toMatchObject([{ outcome: 'fixed', evidence: { baseWasGreen: false } }]);
  expect(project.mergeRequests[0].description).toContain('The checks failed before this change.');
});

test('G4: a pass won by deleting a test is held, and goes out only when the owner approves', async ({
  stage,
}) => {
  const { project, issue } = await oneIssue(stage);
  stage.fixerPlays([{ run: 'rm test/tip.test.js' }, ...BREAK_TIP]);
  await stage.addLoop();

  const run = await stage.run();
  expect(run.items[0].holds).toMatchObject([{ kind: 'weakened-tests' }]);
  expect(await project.pushes()).toEqual([]);
  expect(issue.comments).toEqual([]);

  const [card] = await stage.cards();
  expect(await stage.call('review.approve', { id: card.id })).toMatchObject({ status: 'done' });
  expect(project.mergeRequests).toHaveLength(1);
  expect(stage.fixers()).toHaveLength(1);
});

test('M2: an agent that ends in prose has failed, and its text is posted nowhere', async ({ stage }) => {
  const { issue } = await oneIssue(stage);
  stage.fixerPlays([{ prose: 'All done, trust me.' }]);
  await stage.addLoop();

  expect(await stage.run()).toMatchObject({ status: 'failed', items: [{ outcome: 'failed' }] });
  expect(issue.comments).toEqual([]);
  expect(stage.slack.messages[0].text).not.toContain('trust me');
});

test('“Test project” runs suggested commands with no model', async ({ stage }) => {
  await stage.addProject();
  const on = (more) => ({ account: stage.id, project: { project: 'team/tally', ...more } });

  const { test: suggested } = await stage.call('project.suggest', on());
  expect(suggested).toBe('npm test');
  expect(await stage.call('project.test', on({ test: suggested }))).toMatchObject({ ok: true });
  expect(await stage.call('project.test', on({ lint: 'exit 1', test: suggested }))).toMatchObject({
    ok: false,
  });
  expect(stage.model.requests).toEqual([]);
});
