import { concludes } from '../harness/sample-script.ts';
import { button, expect, heading, inspect, shareDesk, test } from './desk.ts';

// Nothing in this file uses the pointer.
const desk = shareDesk({
  script: () => concludes({ outcome: 'answered', summary: 'Answered.', reply: 'Not yet.' }),
});
let project;

async function tabTo(target) {
  await expect(target).toBeVisible();
  for (let presses = 0; presses < 60; presses += 1) {
    if (await target.evaluate((element) => element === document.activeElement)) return;
    await desk.page.keyboard.press('Tab');
  }
  throw new Error(`Tab never reached ${String(target)}.`);
}

async function command(words, label) {
  const { page } = desk;
  await page.keyboard.press('ControlOrMeta+k');
  await expect(page.getByRole('textbox', { name: 'Search commands' })).toBeFocused();
  await page.keyboard.type(words);
  await expect(page.getByRole('menuitem', { name: label, exact: true })).toHaveAttribute('data-focused');
  await page.keyboard.press('Enter');
}

const selected = () => desk.page.getByRole('listbox').getByRole('option', { selected: true });

test('every screen has a key, and Escape goes back', async () => {
  const { page } = desk;
  await expect(heading(page, 'Today')).toBeVisible();
  for (const [key, screen] of Object.entries({
    2: 'Review',
    3: 'Loops',
    4: 'Goals',
    5: 'Activity',
    6: 'Connectors',
    ',': 'Settings',
  })) {
    await page.keyboard.press(`ControlOrMeta+${key}`);
    await expect(heading(page, screen)).toBeVisible();
  }
  await page.keyboard.press('Escape');
  await expect(heading(page, 'Connectors')).toBeVisible();
});

test('an account and a loop are added', async () => {
  const { page, gitlab, app } = desk;
  const { keyboard } = page;
  project = await desk.addSample();
  await gitlab.addProject('team/website', { files: { 'README.md': '# Website' } });

  await command('add conn', 'Add a connector…');
  await tabTo(button(page.getByRole('dialog'), /^GitLab/));
  await keyboard.press('Enter');
  await expect(page.getByLabel('GitLab address')).toBeFocused();
  await keyboard.press('ControlOrMeta+a');
  await keyboard.insertText(gitlab.url);
  await keyboard.press('Tab');
  await keyboard.insertText(gitlab.token);
  await keyboard.press('Enter');
  await expect(page.getByRole('dialog')).toBeHidden();

  await keyboard.press('ControlOrMeta+n');
  await tabTo(button(page, /^Assigned issues/));
  await keyboard.press('Enter');
  await tabTo(page.getByRole('combobox', { name: 'Project' }));
  await keyboard.type('tally');
  await expect(page.getByRole('option', { name: /^team/ })).toHaveText(['team/tally']);
  await keyboard.press('ArrowDown');
  await keyboard.press('Enter');
  await expect(page.getByLabel('Test command')).toHaveValue(/test/);
  await expect(page.getByRole('option', { name: /^team/ })).toBeHidden();

  // With no commands the run has no checks to wait for.
  for (const label of ['Set-up command', 'Test command']) {
    await tabTo(page.getByLabel(label));
    await keyboard.press('ControlOrMeta+a');
    await keyboard.press('Delete');
  }

  await keyboard.press('Escape');
  await expect(heading(page, 'Discard your changes?')).toBeVisible();
  await keyboard.press('Enter');
  await tabTo(button(page, 'Add loop'));
  await keyboard.press('Enter');
  await expect(page.getByText('This loop is rehearsing.')).toBeVisible();

  await keyboard.press('p');
  await expect(page.getByText('This loop is paused.')).toBeVisible();
  await keyboard.press('p');
  await expect(page.getByText('This loop is paused.')).toBeHidden();
  await keyboard.press('ControlOrMeta+k');
  await inspect(page, 'palette');
  await keyboard.press('Escape');
  await command('rehearse', 'Rehearse now');
  await expect(heading(page, 'Activity')).toBeVisible();
  await app.api('run.wait', (await app.api('run.list', {}))[0]);
});

test('Review is worked through: edit, approve, reject, and an approval that has gone stale', async () => {
  const { page } = desk;
  const { keyboard } = page;
  const [first, answered, asked, escalated] = project.issues;
  await keyboard.press('ControlOrMeta+2');
  await expect(selected()).toContainText('Splitting a bill');

  await keyboard.press('j');
  await expect(selected()).toContainText('Which currencies');
  await keyboard.press('e');
  await expect(page.getByLabel('Text', { exact: true })).toBeFocused();
  await keyboard.press('ControlOrMeta+a');
  await keyboard.type('Only three, for now.');
  await inspect(page, 'review-edit');
  await tabTo(button(page, 'Save'));
  await keyboard.press('Enter');
  await expect(page.getByRole('main').getByText('Only three, for now.')).toBeVisible();
  await expect(page.getByRole('dialog')).toBeHidden();
  await keyboard.press('ControlOrMeta+Enter');
  await expect(selected()).toContainText('The total is sometimes wrong');
  await expect
    .poll(() => answered.comments.map(({ body }) => body))
    .toEqual([expect.stringContaining('Only three, for now.')]);

  asked.comment('reporter', 'Never mind, I misread it.');
  await keyboard.press('Enter');
  await expect(button(page, 'Approve')).toBeFocused();
  await keyboard.press('Enter');
  await expect(selected()).toContainText('Round tips up');
  await expect(page.locator('.toast').last()).toContainText(/changed/);
  expect(asked.comments).toHaveLength(1);

  await keyboard.press('ControlOrMeta+Backspace');
  await expect(selected()).toContainText('Splitting a bill');
  expect(escalated.comments).toEqual([]);

  await command('approve', 'Approve');
  await expect(heading(page, 'Nothing to review')).toBeVisible();
  await expect(page.getByText(/^Next run: Assigned issues/)).toBeVisible();
  await expect.poll(() => first.comments.length).toBe(1);
});

test('a key that is held down acts once', async () => {
  const { page, app } = desk;
  await page.keyboard.press('ControlOrMeta+3');
  await expect(heading(page, 'Permissions')).toBeVisible();
  await page.keyboard.down('p');
  await expect(page.getByText('This loop is paused.')).toBeVisible();
  await page.keyboard.down('p');
  await page.keyboard.up('p');
  await page.evaluate(() => window.loopx.dispatch('status', {}));
  expect(await app.api('loop.list', {})).toMatchObject([{ paused: true }]);
});
