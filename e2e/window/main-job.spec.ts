import { button, expect, goTo, inspect, shareDesk, test, useQuickChecks, WHOLE_RUN } from './desk.ts';

const desk = shareDesk();
let project;

test('GitLab is added in the form, and Test says what is wrong or who is signed in', async () => {
  const { page, gitlab } = desk;
  project = await desk.addSample(1);
  await gitlab.addProject('team/website', { files: { 'README.md': '# Website' } });
  await goTo(page, 'Connectors');
  await button(page, /^GitLab/).click();
  const form = page.getByRole('dialog');
  const address = form.getByLabel('GitLab address');
  const token = form.getByLabel('Personal access token');

  await address.fill('ftp://nowhere');
  await token.fill(gitlab.addToken({ scopes: ['read_api'] }));
  await button(form, 'Test').click();
  await expect(address).toBeFocused();
  await expect(address).toHaveAccessibleDescription(/Enter a web address/);

  await address.fill(gitlab.url);
  await button(form, 'Test').click();
  await expect(form.getByText('A permission is missing: api.')).toBeVisible();
  await form.getByText('Where do I get this?').click();
  await inspect(page, 'account-form-failing');

  await token.fill(gitlab.token);
  await button(form, 'Test').click();
  await expect(form.getByText(/Connected: .*owner/)).toBeVisible();
  await button(form, 'Connect').click();
  await expect(page.getByRole('option', { name: /gitlab.*Connected/ })).toBeVisible();

  await button(page, 'Edit').click();
  await expect(token).toHaveValue('');
  expect(await page.content()).not.toContain(gitlab.token);
  await button(form, 'Cancel').click();
});

test('the loop is added from the gallery, and starts in rehearsal', async () => {
  const { page, app, slack } = desk;
  await goTo(page, 'Loops');
  await button(page, /^Assigned issues/).click();
  const form = page.getByRole('dialog', { name: 'Assigned issues' });

  await button(form, 'Add loop').click();
  await expect(form.getByRole('combobox', { name: 'Project' })).toHaveAccessibleDescription(/Fill this in/);
  await form.getByRole('combobox', { name: 'Project' }).pressSequentially('tal');
  await expect(page.getByRole('option', { name: 'team/website' })).toBeHidden();
  await page.getByRole('option', { name: 'team/tally' }).click();
  await expect(form.getByLabel('Test command')).toHaveValue(/test/);
  await expect(form.getByText('Fill this in.')).toBeHidden();
  await useQuickChecks(form);
  await button(form, 'Test project').click();
  await expect(form.getByText('The project works in the sandbox.')).toBeVisible(WHOLE_RUN);
  await inspect(page, 'loop-form');

  await button(form, 'Connect a channel…').click();
  await button(page, /^Slack/).click();
  await page.getByLabel('Webhook URL').fill(slack.url);
  await button(page, 'Connect').click();
  await expect(form.getByRole('checkbox', { name: 'slack-webhook' })).toBeChecked();

  await test.step('a wrong value is shown at its field, even one that is folded away', async () => {
    const more = form.getByText('Project options');
    const hosts = form.getByLabel('Hosts that commands may reach');
    await more.click();
    await hosts.fill('https://example.com/path');
    await more.click();
    await button(form, 'Add loop').click();
    await expect(hosts).toBeFocused();
    await expect(hosts).toHaveAccessibleDescription(/Enter a host name/);
    await hosts.fill('');
  });

  await form.getByLabel('Repeat').selectOption('Custom');
  await form.getByLabel('Cron expression').fill('0 25 * * *');
  await button(form, 'Add loop').click();
  await expect(form.getByLabel('Cron expression')).toHaveAttribute('aria-invalid', 'true');
  await form.getByLabel('Cron expression').fill('0 0 29 2 *');
  await form.getByLabel('Time zone').selectOption('Asia/Shanghai');
  await expect(form.getByText(/^Next: (\w+, Feb 29, 00:00( · )?){3}$/)).toBeVisible();
  await inspect(page, 'loop-form-schedule');
  await button(form, 'Add loop').click();

  await expect(page.getByText('This loop is rehearsing.')).toBeVisible();
  expect(await app.api('loop.list', {})).toMatchObject([
    { writes: 'rehearse', use: ['gitlab'], notify: ['slack-webhook'], tz: 'Asia/Shanghai' },
  ]);
});

test('the first promotion offers to keep the app running, and the second does not', async () => {
  const { page, app } = desk;
  await button(page, 'Turn on…').click();
  await page.getByRole('dialog').getByText('Act', { exact: true }).click();
  await expect(page.getByRole('switch', { checked: true })).toHaveCount(2);
  await page.getByText('Open at login').click();
  await page.getByText('Relaunch after a crash').click();
  await button(page, 'Turn on').click();
  await expect(page.getByRole('dialog')).toBeHidden();
  expect((await app.api('app.info', {})).preferences).toMatchObject({
    offeredKeepRunning: true,
    openAtLogin: false,
    relaunchAfterCrash: false,
  });

  await button(page, 'More actions').click();
  await page.getByRole('menuitem', { name: 'Change how it writes…' }).click();
  await expect(page.getByRole('radio', { name: /^Act/ })).toBeChecked();
  await expect(page.getByRole('switch')).toHaveCount(0);
  await button(page, 'Cancel').click();
});

test('Run now shows the run live, and then the merge request', async () => {
  const { page, app, slack } = desk;
  await button(page, 'Run now').click();
  await expect(button(page, 'Stop now')).toBeVisible();
  await page.getByRole('tab', { name: 'Timeline' }).click();
  await expect(page.getByText('A failing test comes first.')).toBeVisible(WHOLE_RUN);
  await inspect(page, 'timeline-live');

  await expect(button(page, 'Retry')).toBeVisible(WHOLE_RUN);
  await page.getByRole('tab', { name: 'Results' }).click();
  await page.getByRole('link', { name: /^Merge request/ }).click();
  await expect.poll(async () => (await app.seen()).links).toEqual([project.mergeRequests[0].url]);
  await expect.poll(() => slack.messages.length).toBe(1);
});

test('a pause from the tray shows in the window, which resumes it', async () => {
  const { page, app } = desk;
  await goTo(page, 'Today');
  await app.tray.click('Pause All');
  await expect(page.getByText('All loops are paused.', { exact: true })).toBeVisible();
  await button(page, 'Resume').click();
  await expect.poll(() => app.tray.labels()).toContain('Pause All');
});

test('removing an account names the loops that use it', async () => {
  const { page } = desk;
  await goTo(page, 'Connectors');
  await button(page, 'Remove…').click();
  await expect(page.getByRole('dialog')).toContainText('Assigned issues');
  await button(page, 'Remove').click();
  await goTo(page, 'Loops');
  await expect(page.getByRole('option', { name: /Cannot run/ })).toBeVisible();
  await inspect(page, 'loop-failing');
});
