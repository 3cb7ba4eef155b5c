import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { DAY, HOUR, instant } from '../../core/basics.ts';
import { button, expect, goTo, heading, inspect, shareDesk, test } from './desk.ts';

const desk = shareDesk();
let project;

/** Each view: its screen, its tab if it has one, and words that show it has loaded. */
const FULL = [
  ['Today', undefined, 'Since yesterday'],
  ['Review', undefined, 'const odd = cents % people;'],
  ['Loops', 'Overview', 'Cannot'],
  ['Loops', 'Instructions', 'Changes are saved as you type.'],
  ['Loops', 'Progress', 'PROGRESS.md'],
  ['Activity', 'Results', 'Splitting a bill loses cents'],
  ['Activity', 'Timeline', 'Check before the change'],
  ['Activity', 'Receipt', 'Sent to an agent'],
  ['Connectors', undefined, 'Stored encrypted'],
  ['Settings', 'General', 'Quiet hours'],
  ['Settings', 'Agents', 'Ready'],
  ['Settings', 'Storage', 'loop/1-splitting'],
  ['Settings', 'Advanced', 'Diagnostics'],
];

async function tour(views, prefix) {
  const { page } = desk;
  for (const [screen, tab, words] of views) {
    await goTo(page, screen);
    if (tab) await page.getByRole('tab', { name: tab }).click();
    await expect(page.getByRole('main').getByText(words).first()).toBeVisible();
    await inspect(page, [prefix, screen, tab].filter(Boolean).join('-').toLowerCase());
  }
}

async function showCharts(name) {
  const { page } = desk;
  await goTo(page, 'Activity');
  await page.getByRole('radio', { name: 'Charts' }).click();
  await expect(page.getByRole('row', { name: /^Assigned issues 1 4 1 0/ })).toBeVisible();
  await expect(
    page.getByRole('region', { name: 'Outcomes by day' }).locator('.recharts-rectangle'),
  ).toHaveCount(4);
  await inspect(page, name);
}

test('every empty screen says what to do', async () => {
  await tour(
    [
      ['Today', undefined, 'Add a loop'],
      ['Review', undefined, 'Nothing to review'],
      ['Loops', undefined, 'Assigned issues'],
      ['Goals', undefined, 'Hand over work'],
      ['Activity', undefined, 'No runs yet'],
      ['Connectors', undefined, 'GitLab'],
    ],
    'empty',
  );
});

test('every screen fills as a run goes by, with no reload', async () => {
  const { app, page, model, slack } = desk;
  await goTo(page, 'Today');
  model.setWindows([
    { window: 'five-hour', used: 0.34, resetsAt: instant(Date.now() + 3 * HOUR) },
    { window: 'weekly', used: 0.18, resetsAt: instant(Date.now() + 4 * DAY) },
  ]);

  await app.api('account.add', { id: 'slack', type: 'slack-webhook', settings: {}, secret: slack.url });
  project = await desk.addSample();
  await desk.addLoop({ notify: ['slack'] });
  await app.api('account.test', { id: 'gitlab' });

  const run = desk.run();
  await expect(heading(page, 'Under way')).toBeVisible();
  await inspect(page, 'today-running');
  await run;
  await expect(page.getByText('1 fixed · 1 answered · 1 asked · 1 escalated')).toBeVisible();
  await expect(page.getByRole('meter', { name: 'These 5 hours' })).toContainText('34% used');
});

test('every full screen, light', async () => {
  await tour(FULL, 'light');
  await showCharts('light-charts');
});

test('every full screen, dark and at the minimum size', async () => {
  const { page } = desk;
  await goTo(page, 'Settings');
  await page.getByRole('tab', { name: 'General' }).click();
  await page.getByLabel('Appearance').selectOption('Dark');
  await expect(page.locator('body')).toHaveCSS('background-color', 'rgb(25, 25, 28)');
  await desk.resize(880, 560);
  await tour(FULL, 'dark');
  await showCharts('dark-charts');

  await goTo(page, 'Loops');
  await button(page, 'Edit').click();
  await expect(button(page, 'Save')).toBeInViewport({ ratio: 1 });
  await inspect(page, 'dark-loop-form');
  await button(page, 'Cancel').click();
});

test('a double click decides one card, and an approved fix becomes a merge request', async () => {
  const { page, app } = desk;
  await goTo(page, 'Review');
  const cards = page.getByRole('listbox').getByRole('option');
  await cards.nth(1).click();
  await button(page, 'Reject').click();
  await expect(cards).toHaveCount(3);
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });

  await cards.first().click();
  await button(page, 'Approve').click();
  await expect.poll(() => project.mergeRequests.length).toBe(1);
  await expect.poll(() => app.api('review.list', {})).toHaveLength(2);
});

test('history is searched and filtered', async () => {
  const { page, app } = desk;
  await app.menu.click('Edit', 'Find…');
  await expect(page.getByRole('searchbox')).toBeFocused();
  await page.keyboard.type('zebra');
  await expect(heading(page, 'No run matches')).toBeVisible();
  await page.getByRole('searchbox').fill('currencies');
  await expect(page.getByRole('listbox').getByRole('option')).toHaveCount(1);
  await page.getByLabel('Result', { exact: true }).selectOption('Failed');
  await button(page, 'Clear filters').click();
  await expect(page.getByRole('listbox').getByRole('option')).toHaveCount(1);
});

test('settings are saved, and diagnostics are exported with no secret', async () => {
  const { page, app, gitlab, scratch } = desk;
  await goTo(page, 'Settings');
  await page.getByRole('tab', { name: 'General' }).click();
  await page.getByText('Quiet hours').click();
  await page.getByLabel('Until').selectOption('07:30');
  await page.getByLabel('Language').selectOption('zh-CN');
  await expect(page.locator('html')).toHaveAttribute('lang', 'zh-CN');
  await app.api('app.configure', { language: 'en' });
  await page.getByRole('tab', { name: 'Agents' }).click();
  await page.getByLabel('Reserve').selectOption('Leave me 30%');
  await expect
    .poll(async () => (await app.api('app.info', {})).preferences)
    .toMatchObject({ reservePercent: 30, quietHours: { from: '22:00', to: '07:30' } });

  const saved = join(scratch.folder, 'diagnostics');
  await app.electron.evaluate(({ session }, path) => {
    session.defaultSession.once('will-download', (_, item) => item.setSavePath(path));
  }, saved);
  await page.getByRole('tab', { name: 'Advanced' }).click();
  await button(page, 'Export…').click();
  await expect.poll(() => readFile(saved, 'utf8').catch(() => '')).toContain('gitlab');
  expect(await readFile(saved, 'utf8')).not.toContain(gitlab.token);
});

test('a revoked token shows on every screen that it touches, with the way to the fix', async () => {
  const { page, app, gitlab } = desk;
  await app.api('app.configure', { appearance: 'light' });
  await desk.resize(1180, 760);
  gitlab.revokeToken(gitlab.token);
  const { problem } = await desk.run();
  await app.api('account.test', { id: 'gitlab' });
  await tour(
    [['Activity'], ['Loops', 'Overview'], ['Today']].map(([screen, tab]) => [screen, tab, problem.message]),
    'failing',
  );

  await button(page, 'Open account').click();
  await expect(heading(page, 'gitlab')).toBeVisible();
  await expect(page.getByRole('alert')).toContainText(problem.message);
  await inspect(page, 'failing-connectors');
});
