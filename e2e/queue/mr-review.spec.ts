import { loopx } from '../harness/index.ts';
import { button, expect, goTo, inspect, shareDesk, test, WHOLE_RUN } from '../window/desk.ts';
import { addLoopInWindow, inDarkChinese } from './steps.ts';

const about = (line, code, text) => ({
  severity: 'bug',
  file: 'src/share.js',
  line,
  removed: false,
  code,
  text,
});
const answer = {
  summary: 'It renames the module and adds a discount.',
  findings: [
    about(1, 'export const discount = (cents) => cents * 0.9;', 'This can return a fraction of a cent.'),
    about(2, 'export const free = 0;', 'Nothing uses this constant.'),
    about(90, 'return total;', 'No test covers the discount.'),
  ],
};
const desk = shareDesk({ script: () => ({ answer }) });

test('a review is drafted, edited in Review, and left where only the owner sees it', async () => {
  const { app, page, model, scratch } = desk;
  const project = await desk.addSample(0);
  const old = await project.git('show', 'main:src/split.js');
  const renamed = `${answer.findings[0].code}\n${answer.findings[1].code}\n${old}\n`;
  await project.push({ branch: 'discount', files: { 'src/split.js': null, 'src/share.js': renamed } });
  const request = project.openMergeRequest({
    sourceBranch: 'discount',
    title: 'Draft: Add a discount',
    reviewers: ['owner'],
  });

  await addLoopInWindow(desk, 'Merge request reviews', async (form) => {
    await form.getByText('Review merge requests that are marked as drafts').click();
    await form.getByLabel('Notes on lines in one review').fill('4');
  });
  const [loop] = await app.api('loop.list', {});
  expect(loop).toMatchObject({ writes: 'rehearse', settings: { includeDrafts: true, maxNotes: 4 } });
  await button(page, 'Run now').click();
  await expect(page.getByText('There are 3 findings.').first()).toBeVisible(WHOLE_RUN);
  expect(model.requests).toMatchObject([{ tools: [] }]);
  expect(request.drafts).toEqual([]);

  await goTo(page, 'Review');
  await expect(page.getByRole('region', { name: 'src/share.js:1' })).toContainText('a fraction of a cent');
  await expect(page.getByText('No test covers the discount.')).toBeVisible();
  await inspect(page, 'held-review');
  await button(page, 'Edit the note on src/share.js:1').click();
  await page.getByRole('dialog').getByLabel('Text').fill('Please round this.');
  await button(page, 'Save').click();
  await expect(page.getByRole('region', { name: 'src/share.js:1' })).toContainText('Please round this.');
  await button(page, 'Remove the note on src/share.js:2').click();
  await button(page, 'Remove').click();
  await expect(page.getByText('Nothing uses this constant.')).toBeHidden();
  const [card] = await app.api('review.list', {});
  const edited = await loopx(scratch, ['review', 'edit', card.id, '--note', '1', '--body', 'Round this.']);
  expect(edited.stdout).toMatch(/Note 1, src\/share.js:1\n +Round this\./);

  await button(page, 'Approve').click();
  await expect.poll(() => request.drafts.length, WHOLE_RUN).toBe(2);
  expect(request.drafts.find(({ position }) => position)).toMatchObject({
    body: expect.stringMatching(/^Round this\./),
    position: { path: 'src/share.js', oldPath: 'src/split.js', line: 1 },
  });
  expect([request.comments, request.approved]).toEqual([[], false]);

  await goTo(page, 'Loops');
  await page.getByRole('tab', { name: 'Results' }).click();
  await expect(page.getByRole('region', { name: 'src/share.js:1' })).toContainText('Round this.');
  await inspect(page, 'reviews');
  await inDarkChinese(desk, 'reviews-zh', '作者');
  expect((await loopx(scratch, ['reviews', loop.id])).stdout).toContain('[done] draft review');
});
