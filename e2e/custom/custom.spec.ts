import { readFile, writeFile } from 'node:fs/promises';
import { loopx } from '../harness/index.ts';
import { SAMPLE_TEST_COMMAND } from '../harness/sample-job.ts';
import { FIX_SPLIT, isReviewer, play, reviews, SPLIT_EDITS } from '../harness/sample-script.ts';
import { addLoopInWindow, inDarkChinese } from '../queue/steps.ts';
import { button, expect, goTo, inspect, shareDesk, test, WHOLE_RUN } from '../window/desk.ts';

const NAME = 'Find and fix red tests';

const desk = shareDesk({
  script(conversation) {
    if (conversation.prompt.includes('what="item"'))
      return { answer: { matters: true, summary: 'The disk is nearly full.', details: '' } };
    return isReviewer(conversation) ? reviews() : play(FIX_SPLIT.slice(1), conversation);
  },
});
const run = async (loop) => desk.app.api('run.wait', await desk.app.api('run.start', { loop }));

test('the red-tests template opens one merge request, and its file runs elsewhere only once accepted', async () => {
  const { app, page, model, scratch } = desk;
  const project = await desk.addSample(0);
  await addLoopInWindow(desk, 'Custom loop', async (form) => {
    await form.getByLabel('Source').selectOption('Unread mail');
    await expect(form.getByText('Leave a reply in your Drafts')).toBeVisible();
    await form.getByLabel('Source').selectOption('A command that prints items');
    await expect(form.getByText('Leave a reply in your Drafts')).toBeHidden();
    await form.getByLabel('Command', { exact: true }).fill('echo "disk at 97%"');
    await form.getByLabel('Instructions').fill('Tell me what is wrong.');
  });
  await expect(page.getByRole('dialog')).toContainText('running');
  await page.keyboard.press('Escape');
  expect((await run('custom')).items).toMatchObject([
    { title: 'disk at 97%', summary: 'The disk is nearly full.' },
  ]);
  expect(model.requests).toMatchObject([
    { tools: [], raw: expect.stringContaining('Tell me what is wrong.') },
  ]);
  await app.api('loop.remove', { id: 'custom' });

  await button(page, new RegExp(`^${NAME}`)).click();
  const form = page.getByRole('dialog', { name: 'Custom loop' });
  await expect(form.getByLabel('Test command')).not.toBeEmpty(WHOLE_RUN);
  await form.getByLabel('Set-up command').fill('');
  await form.getByLabel('Test command').fill(SAMPLE_TEST_COMMAND);
  await inspect(page, 'template');
  await form.getByLabel('Repeat').selectOption('Custom');
  await form.getByLabel('Cron expression').fill('0 0 29 2 *');
  await button(form, 'Add loop').click();
  await expect(page.getByRole('list', { name: 'Asks you first' })).toContainText('Open merge requests');
  const [{ id }] = await app.api('loop.list', {});
  expect(await run(id)).toMatchObject({ status: 'done', items: [] });
  expect(model.requests).toHaveLength(1);

  const { path, content } = SPLIT_EDITS[0].write;
  await project.push({ branch: 'main', files: { [path]: content } });
  expect((await run(id)).items).toMatchObject([{ outcome: 'fixed' }]);
  expect(project.mergeRequests).toEqual([]);
  const calls = model.requests.length;
  await loopx(scratch, ['loop', 'set', id, '--writes', 'act']);
  await run(id);
  expect(project.mergeRequests).toMatchObject([
    { sourceBranch: expect.stringMatching(/^loop\/fix-red-tests-/) },
  ]);
  await page.getByRole('tab', { name: 'Results' }).click();
  await expect(page.getByRole('link', { name: /^Merge request/ })).toBeVisible();
  await inspect(page, 'results');
  await inDarkChinese(desk, 'results-zh', '最新结果');

  const file = test.info().outputPath('red.loop.json');
  await app.electron.evaluate(({ BrowserWindow }, to) => {
    BrowserWindow.getAllWindows()[0].webContents.session.once('will-download', (_, item) =>
      item.setSavePath(to),
    );
  }, file);
  await button(page, /^More/).click();
  await page.getByRole('menuitem', { name: 'Export…' }).click();
  await expect.poll(() => readFile(file, 'utf8').catch(String)).toContain('"instructions"');
  const text = await readFile(file, 'utf8');
  expect(text).not.toContain('gitlab');
  expect((await loopx(scratch, ['loop', 'export', id, '-'])).stdout.trim()).toBe(text.trim());
  await writeFile(file, text.replace(NAME, 'Shared'));

  await button(page, 'New loop').click();
  await button(page, /^Import a loop/).click();
  await page.locator('input[type=file]').setInputFiles(file);
  await expect(page.getByLabel('Name')).toHaveValue('Shared');
  await inspect(page, 'import');
  await button(page, 'Import').click();
  const terms = page.getByRole('dialog', { name: 'Accept “Shared”?' });
  await expect(terms.getByRole('region', { name: 'Commands', exact: true })).toContainText(
    SAMPLE_TEST_COMMAND,
  );
  await inspect(page, 'terms');
  await button(terms, 'Not now').click();
  expect((await loopx(scratch, ['run', 'shared', '--rehearse'])).stderr).toContain('you have not accepted');
  expect((await loopx(scratch, ['project', 'test', 'shared'])).stderr).toContain('you have not accepted');
  await goTo(page, 'Loops');
  await button(page, 'Read and accept…').click();
  await button(terms, 'Accept').click();
  await expect(button(page, 'Read and accept…')).toBeHidden();

  // The same failure on a later commit, seen by a loop that has never met it.
  await project.push({ branch: 'main', files: { 'NOTES.md': 'More.\n' } });
  expect(await run('shared')).toMatchObject({ status: 'done', items: [] });
  expect([model.requests.length, project.mergeRequests.length]).toEqual([calls, 1]);

  const { json } = await loopx(scratch, ['loop', 'import', file, 'third', '--use', 'gitlab', '--json']);
  expect((await loopx(scratch, ['loop', 'accept', 'third', json.terms.code])).stdout).toContain('Accepted');
});
