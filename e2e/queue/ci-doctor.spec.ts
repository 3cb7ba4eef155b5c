import { loopx } from '../harness/index.ts';
import { SAMPLE_TEST_COMMAND } from '../harness/sample-job.ts';
import { BREAK_TIP, FIX_SPLIT, isReviewer, play, reviews, SPLIT_EDITS } from '../harness/sample-script.ts';
import { button, expect, goTo, inspect, shareDesk, test, WHOLE_RUN } from '../window/desk.ts';
import { addLoopInWindow, inDarkChinese } from './steps.ts';

const FAILURE = '✖ the shares of an uneven bill add up';
const DIAGNOSIS = {
  category: 'test',
  cause: 'The new test shows that splitBill drops the odd cents.',
  culprit: 'test/uneven.test.js',
  quotes: [FAILURE, 'A line that the model made up'],
  fix: 'Share the remainder out in src/split.js.',
};
let moves = BREAK_TIP;

const desk = shareDesk({
  script(conversation) {
    if (conversation.prompt.includes('what="suspects"')) return { answer: DIAGNOSIS };
    return isReviewer(conversation) ? reviews() : play(moves, conversation);
  },
});

test('a failed pipeline is diagnosed, and one click has it fixed beside the owner’s branch', async () => {
  const { app, page, gitlab, model, scratch } = desk;
  const project = await desk.addSample(0);
  const { path, content } = SPLIT_EDITS[0].write;
  const head = await project.push({ branch: 'uneven', files: { [path]: content } });
  const mine = project.openMergeRequest({
    sourceBranch: 'uneven',
    title: 'Test uneven bills',
    author: 'owner',
  });
  const log = `${'added a package\n'.repeat(5000)}using ${gitlab.token}\n\u001b[31m${FAILURE} (2.1ms)\u001b[0m\n`;
  mine.runPipeline({ jobs: [{ name: 'unit', log }] });

  await addLoopInWindow(desk, 'CI doctor', async (form) => {
    await form.getByLabel('Projects').fill('team/tally');
    await form.getByText('Watch default branches').click();
  });
  const [doctor] = await app.api('loop.list', {});
  expect(doctor.settings).toEqual({ projects: ['team/tally'], defaultBranches: false });
  await expect(page.getByRole('dialog')).toContainText('running');
  await page.keyboard.press('Escape');
  await button(page, 'Run now').click();
  await expect(page.getByText(DIAGNOSIS.cause).first()).toBeVisible(WHOLE_RUN);
  expect(model.requests).toMatchObject([{ tools: [] }]);
  expect(model.requests[0].raw).not.toContain(gitlab.token);

  await goTo(page, 'Loops');
  await page.getByRole('tab', { name: 'Results' }).click();
  await expect(page.getByRole('link', { name: 'Line 5002 of the log of unit' })).toBeVisible();
  await expect(page.getByText('made up')).toBeHidden();
  await button(page, 'Hand to the fixer').click();
  await expect(page.getByRole('alert')).toContainText('No “Assigned issues” loop covers team/tally');
  await inspect(page, 'diagnosis');
  await inDarkChinese(desk, 'diagnosis-zh', '交给修复循环');
  expect((await loopx(scratch, ['ci', 'list', doctor.id])).stdout).toContain(
    `unit, line 5002\n    ${FAILURE}`,
  );

  const settings = { projects: [{ project: 'team/tally', test: SAMPLE_TEST_COMMAND }] };
  await app.api('loop.add', {
    id: 'fixer',
    kind: 'issues',
    use: ['gitlab'],
    schedule: '0 0 29 2 *',
    settings,
  });
  const tried = await loopx(scratch, ['ci', 'fix', doctor.id, 'team/tally!1', '--json']);
  expect(tried.json.items).toMatchObject([{ outcome: 'escalated', effects: [] }]);
  expect(await project.pushes()).toEqual([]);

  moves = FIX_SPLIT;
  await goTo(page, 'Loops');
  await page.getByRole('tab', { name: 'Results' }).click();
  await button(page, 'Hand to the fixer').click();
  await expect(page.getByRole('link', { name: /^Merge request/ })).toBeVisible(WHOLE_RUN);
  const [, fix] = project.mergeRequests;
  expect(fix).toMatchObject({
    sourceBranch: expect.stringMatching(/^loop\/fix-ci-on-uneven-/),
    targetBranch: 'uneven',
  });
  expect(fix.description).not.toMatch(/Closes/);
  expect((await project.pushes()).map(({ ref }) => ref)).toEqual([`refs/heads/${fix.sourceBranch}`]);
  expect(mine.head).toBe(head);

  const again = await loopx(scratch, ['ci', 'fix', doctor.id, '--json']);
  expect(again.json.problem.message).toContain('is open for this already');
});
