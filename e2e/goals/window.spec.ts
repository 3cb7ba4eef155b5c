import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createSampleRepository } from '../harness/sample-job.ts';
import { waitFor } from '../harness/index.ts';
import { git } from '../stand-ins/gitlab/repository.ts';
import { button, expect, goTo, heading, inspect, shareDesk, test } from '../window/desk.ts';

const desk = shareDesk();

const ID = 'greet-people-in-their';
const OBJECTIVE = 'Greet people in their own language';
const PLAN = [
  { id: 'hello', title: 'Write the English greeting', priority: 2, check: 'grep hello src/hello.txt' },
  { id: 'french', title: 'Add French', after: ['hello'], check: 'test -f src/french.txt' },
  {
    id: 'docs',
    title: 'Describe greetings in the README',
    priority: 1,
    check: 'grep -i greet README.md',
    needs: [{ kind: 'path', path: 'README.md' }],
  },
];
/** It gets its first todo wrong until it is told of the failure. */
const RUNNER = `case $LOOPX_TODO in
  hello) if grep -q 'Last failure' "$LOOPX_PACKET"; then echo hello; else echo hullo; fi > src/hello.txt;;
  french) echo bonjour > src/french.txt;;
  docs) echo 'It greets you.' >> README.md;;
esac`;

const tab = (name) => desk.page.getByRole('tab', { name }).click();
const todo = (name) => desk.page.getByRole('region', { name: 'Todos' }).getByRole('button', { name });
const blocked = () => desk.page.getByRole('region', { name: 'Blocked' });
const turn = () => desk.app.api('goal.turn', { id: ID });

async function clickNotification(words) {
  const index = await waitFor('the notification', async () => {
    const found = (await desk.app.seen()).notifications.findIndex(({ body }) => body.includes(words));
    return found >= 0 && { found };
  });
  await desk.app.clickNotification(index.found);
}

test('a goal is set in the form, steered, and followed to its evidence and its end', async () => {
  const { app, page, scratch } = desk;
  const repo = join(scratch.home, 'tally');
  await createSampleRepository(repo);
  await writeFile(join(scratch.home, 'runner.sh'), RUNNER);
  const dialog = page.getByRole('dialog');

  await test.step('the form keeps what was typed, and says what is wrong', async () => {
    await goTo(page, 'Goals');
    await inspect(page, 'empty');
    await app.menu.click('File', 'New Goal…');
    await dialog.getByLabel('Objective').fill(OBJECTIVE);
    await dialog.getByLabel('Acceptance checks').fill('test -f src/french.txt\ngrep -i greet README.md');
    await dialog.getByLabel('Repository or folder').fill(join(scratch.home, 'nowhere'));
    await dialog.getByLabel('Paths that it may change').fill('src');
    await inspect(page, 'form');
    await dialog.getByText('My own tools').click();
    await dialog.getByLabel('Tokens in all').fill('500,000');
    await button(dialog, 'Start the goal').click();
    await expect(dialog.getByText(/does not exist/)).toBeVisible();
    await app.electron.evaluate((electron, path) => {
      electron.dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [path] });
    }, repo);
    await button(dialog, 'Choose…').click();
    await expect(dialog.getByLabel('Repository or folder')).toHaveValue(repo);
    await button(dialog, 'Start the goal').click();
    await expect(todo(OBJECTIVE)).toBeVisible();
    await inspect(page, 'one-todo');
  });

  await test.step('it is paused, planned, edited and resumed', async () => {
    await button(page, 'Pause').click();
    await expect(button(page, 'Resume')).toBeVisible();
    await app.api('goal.plan', { id: ID, todos: PLAN });
    await page.keyboard.press('e');
    await dialog.getByText('A command', { exact: true }).click();
    await dialog.getByLabel('A command to run').fill(`sh ${join(scratch.home, 'runner.sh')}`);
    await dialog.getByLabel('Tokens in all').fill('');
    await dialog.getByText('More options').click();
    await dialog.getByLabel('Minutes between turns').fill('600');
    await button(dialog, 'Save').click();
    await expect(dialog).toBeHidden();
    const { way, budget, settings } = await app.api('goal.show', { id: ID });
    expect([way, budget.tokens.most, settings.scope]).toEqual(['runner', undefined, ['src']]);
    await button(page, 'Resume').click();
    await expect(button(page, 'Pause')).toBeVisible();
  });

  await test.step('the blocked todo stays on top while the others advance', async () => {
    await button(page, 'More actions').click();
    await page.getByRole('menuitem', { name: 'Take a turn now' }).click();
    const first = await waitFor('the run', async () => (await app.api('run.list', {}))[0]);
    expect(await app.api('run.wait', { id: first.id })).toMatchObject({ outcomes: { unverified: 1 } });
    await expect(page.getByRole('meter', { name: 'Turns' })).toHaveAttribute('aria-valuenow', '1');
    await turn();
    await turn();
    await expect(todo('Add French')).toContainText('Verified');
    await expect(blocked()).toContainText('Describe greetings in the README');
    await inspect(page, 'overview');
  });

  await test.step('a decision leads to its checks, its diff and its run', async () => {
    await tab('Dead ends');
    await inspect(page, 'dead-ends');
    await button(page, 'Show evidence').click();
    await expect(dialog.getByText('hullo', { exact: true })).toBeVisible();
    await inspect(page, 'evidence');
    await button(dialog, 'Close').click();
    await tab('Packet');
    await expect(page.getByRole('tabpanel')).toContainText(OBJECTIVE);
    await inspect(page, 'packet');
    await tab('Progress');
    await expect(page.getByRole('tabpanel')).toContainText('PROGRESS.md');
    await tab('Timeline');
    await button(page, /Checks failed/).click();
    await expect(page.getByText('hullo', { exact: true })).toBeVisible();
    await expect(page.getByRole('region', { name: 'Evidence' })).not.toContainText('before the change');
    await expect(blocked()).toBeInViewport();
    await inspect(page, 'timeline');
    await button(page, 'Open the run in Activity').click();
    await expect(heading(page, OBJECTIVE)).toBeVisible();
    await expect(page.getByRole('option', { selected: true }).last()).toContainText('Not verified');
    await inspect(page, 'activity');
    await goTo(page, 'Today');
    await expect(page.getByRole('region', { name: 'Goals' })).toContainText('Needs you');
    await inspect(page, 'today');
  });

  await test.step('its gate is answered in Review, and it ends verified', async () => {
    await clickNotification('Change README.md');
    await expect(heading(page, 'Review')).toBeVisible();
    await expect(page.getByRole('group')).toContainText('It holds upDescribe greetings in the README');
    await inspect(page, 'review');
    await button(page, 'Allow once').click();
    await expect(heading(page, 'Nothing to review')).toBeVisible();
    await turn();
    await clickNotification('The goal is done');
    await expect(heading(page, 'Goals')).toBeVisible();
    await expect(page.getByText('4 of 4 verified').first()).toBeVisible();
    await expect(blocked()).toBeHidden();
    await inspect(page, 'done');
    const { branch } = await app.api('goal.show', { id: ID });
    expect(await git(repo, ['show', `${branch}:README.md`])).toContain('It greets you.');
  });
});

test('a goal that is stuck, and then out of turns, asks on its own screen', async () => {
  const { app, page, scratch } = desk;
  const repo = join(scratch.home, 'idle');
  await createSampleRepository(repo);
  const id = 'idle';
  const settings = { objective: 'Do little', repo, checks: ['false'], runner: 'true' };
  await app.api('goal.add', { id, settings: { ...settings, maxTurns: 3, restMinutes: 600 } });
  await goTo(page, 'Goals');
  await page.getByRole('option', { name: /Do little/ }).click();
  const turns = page.getByRole('meter', { name: 'Turns' });

  // The shortcut is the screen's, and does not press the button that has the focus.
  await button(page, 'Pause').focus();
  await page.keyboard.press('ControlOrMeta+Enter');
  const { id: run } = await waitFor('the run', async () =>
    (await app.api('run.list', {})).find(({ loop }) => loop === 'goal-idle'),
  );
  await app.api('run.wait', { id: run });
  await expect(turns).toHaveAttribute('aria-valuenow', '1');
  await expect(button(page, 'Pause')).toBeVisible();

  await app.api('goal.turn', { id });
  await app.api('goal.turn', { id });
  const stuck = page.getByRole('group', { name: /Three turns in a row/ });
  await expect(stuck).toContainText('The whole goal');
  await inspect(page, 'stuck');
  await button(stuck, 'Try again').click();
  const spent = page.getByRole('group', { name: /used all of its turns/ });
  await expect(spent).toContainText('turns 2');
  await inspect(page, 'over-budget');
  await button(spent, 'Allow').click();
  await expect(turns).toHaveAttribute('aria-valuemax', '5');
  await app.api('goal.cancel', { id });
});

test('a large goal on a code host is read by keyboard, in every look, and then cancelled', async () => {
  const { app, page, gitlab } = desk;
  const id = 'move-billing-to-promises';
  const dialog = page.getByRole('dialog');
  await desk.addSample(0);
  await app.api('account.add', {
    id: 'gitlab',
    type: 'gitlab',
    settings: { url: gitlab.url },
    secret: gitlab.token,
  });

  await goTo(page, 'Today');
  await page.keyboard.press('ControlOrMeta+Shift+n');
  await dialog.getByLabel('Objective').fill('Move billing to promises');
  await dialog.getByLabel('Acceptance checks').fill('npm test');
  await dialog.getByText('On a code host').click();
  await expect(dialog.getByRole('combobox', { name: 'Project' })).toHaveValue('team/tally');
  await dialog.getByText('My own tools').click();
  await button(dialog, 'Start the goal').click();
  await expect(page.getByText('team/tally · gitlab')).toBeVisible();

  const modules = [
    'invoices',
    'refunds',
    'taxes',
    'coupons',
    'receipts',
    'payouts',
    'ledger',
    'plans',
    'trials',
    'credits',
    'reports',
    'exports',
    'webhooks',
  ];
  const todos = [
    {
      id: 'client',
      title: 'Wrap the payment client',
      priority: 1,
      needs: [{ kind: 'host', host: 'api.example.com' }],
    },
    ...modules.flatMap((name) => [
      { id: `${name}-pin`, title: `Pin down ${name} with tests` },
      { id: name, title: `Convert ${name}`, after: ['client', `${name}-pin`] },
      { id: `${name}-tidy`, title: `Remove the callbacks from ${name}`, after: [name] },
    ]),
  ];
  await app.api('goal.plan', { id, todos });
  await expect(blocked()).toContainText('Wrap the payment client');
  await button(page, 'Allow until revoked').click();
  await expect(blocked()).toBeHidden();
  await button(page, 'Revoke').click();
  await expect(button(page, 'Revoke')).toBeHidden();
  expect((await app.api('goal.show', { id })).gates).toMatchObject([{ state: 'revoked' }]);

  await todo('Wrap the payment client').focus();
  for (const [key, title] of [
    ['ArrowRight', 'Convert invoices'],
    ['ArrowDown', 'Remove the callbacks from invoices'],
    ['ArrowLeft', 'Convert invoices'],
  ]) {
    await page.keyboard.press(key);
    await expect(todo(title)).toBeFocused();
  }
  await expect(todo('Convert invoices')).toHaveAccessibleDescription(
    'Comes after: Wrap the payment client and Pin down invoices with tests',
  );
  await page.keyboard.press('Enter');
  await todo('Pin down taxes').scrollIntoViewIfNeeded();
  await inspect(page, 'forty-todos');

  await app.api('goal.raiseGate', {
    id,
    todo: 'client',
    question: 'Which client should stay?',
    options: ['The new one', 'Both'],
  });
  await app.api('app.configure', { appearance: 'dark' });
  await expect(page.locator('html')).toHaveAttribute('data-appearance', 'dark');
  await inspect(page, 'dark');
  await desk.resize(880, 560);
  await inspect(page, 'smallest');
  await app.api('app.configure', { appearance: 'light', language: 'zh-CN' });
  await button(page, 'The new one').scrollIntoViewIfNeeded();
  await expect(heading(page, '目标')).toBeVisible();
  await inspect(page, 'chinese');
  await app.api('app.configure', { language: 'en' });

  await button(page, 'Redirect…').click();
  await dialog.getByRole('textbox').fill('Leave refunds alone');
  await button(dialog, 'Redirect').click();
  await expect(dialog).toBeHidden();
  expect((await app.api('goal.packet', { id })).packet).toContain('Leave refunds alone');

  await app.api('goal.pause', { id });
  for (let count = 0; count < 100; count++) await app.api('goal.redirect', { id, text: `Word ${count}` });
  await tab('Timeline');
  await expect(page.getByText('You said: Word 99')).toBeVisible();
  await expect(page.getByText('You set this goal.')).toBeHidden();
  await button(page, 'Show earlier').click();
  await expect(page.getByText('You set this goal.')).toBeVisible();

  await button(page, 'More actions').click();
  await page.getByRole('menuitem', { name: 'Cancel the goal…' }).click();
  await button(dialog, 'Cancel the goal').click();
  await button(page, 'Remove…').click();
  await button(dialog, 'Remove').click();
  await expect(page.getByText('Move billing to promises')).toHaveCount(0);
  expect(await app.api('goal.list', {})).not.toContainEqual(expect.objectContaining({ id }));
});
