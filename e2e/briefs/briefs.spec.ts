import { DAY, instant, MINUTE } from '../../core/basics.ts';
import { dataIn } from '../feeds/script.ts';
import { loopx } from '../harness/index.ts';
import { between, calendarOf, event, PEOPLE } from '../meetings/calendar.ts';
import { serveOnLoopback } from '../stand-ins/loopback.ts';
import { button, expect, goTo, inspect, shareDesk, test } from '../window/desk.ts';

const desk = shareDesk({
  script: ({ prompt }) => ({
    answer: {
      summary: 'Bills can be split unevenly.',
      entries: dataIn(prompt, 'merge requests').map(({ id, title }) => ({
        section: 'added',
        text: `${title}.`,
        sources: [id],
      })),
    },
  }),
});
let project;

test.beforeAll(async () => {
  const { app, gitlab, slack } = desk;
  project = await gitlab.addProject('team/tally', { files: { 'README.md': '# Tally' } });
  await app.api('account.add', {
    id: 'gitlab',
    type: 'gitlab',
    settings: { url: gitlab.url },
    secret: gitlab.token,
  });
  await app.api('account.add', { id: 'chat', type: 'slack-webhook', settings: {}, secret: slack.url });
});

/** Adds a loop in its form, and returns the function that runs it. No slot then falls inside the test. */
async function addInForm(name, fill) {
  const { app, page } = desk;
  await goTo(page, 'Loops');
  await button(page, 'New loop').first().click();
  await button(page.getByRole('dialog'), new RegExp(`^${name}`)).click();
  await fill(page.getByRole('dialog'));
  await inspect(page, 'form');
  await button(page, 'Add loop').click();
  await expect(page.getByRole('heading', { name, level: 2 })).toBeVisible();
  await page.keyboard.press('Escape');
  const { id } = (await app.api('loop.list', {})).find(({ title }) => title === name);
  await loopx(desk.scratch, ['loop', 'set', id, '--schedule', '0 0 29 2 *', '--notify', 'chat']);
  await page.getByRole('tab', { name: 'Results' }).click();
  return Object.assign(async () => app.api('run.wait', await app.api('run.start', { loop: id })), { id });
}

async function openChange(title, more = {}) {
  const sourceBranch = title.toLowerCase().replaceAll(' ', '-');
  await project.push({ branch: sourceBranch, files: { [`${sourceBranch}.md`]: title }, message: title });
  return project.openMergeRequest({ sourceBranch, title, ...more });
}

const writes = () => desk.gitlab.requests.filter(({ method }) => method !== 'GET');

test('stale work lists what is idle, and neither asks a model nor nudges anybody', async () => {
  const { page, model, slack } = desk;
  const updatedAt = instant(Date.now() - 10 * DAY);
  project.addIssue({ title: 'Round the cents' }).updatedAt = updatedAt;
  project.addIssue({ title: 'Keys are logged', confidential: true }).updatedAt = updatedAt;
  project.addIssue({ title: 'Filed today' });
  await openChange('Add yen', { author: 'owner', updatedAt });
  await openChange('Tidy the parser', { reviewers: ['owner'], updatedAt });

  const run = await addInForm('Stale work', (form) =>
    form.getByLabel('Days before an issue is idle').fill('9'),
  );
  await run();

  await expect(page.getByRole('tabpanel')).toContainText('4 items are idle.');
  await expect(page.getByRole('link', { name: /Tidy the parser/ })).toBeVisible();
  await inspect(page, 'results');
  expect(slack.messages).toHaveLength(1);
  expect(slack.messages[0].text).toContain('Round the cents');
  expect(slack.messages[0].text).not.toMatch(/Keys are logged|Filed today/);
  expect([...model.requests, ...writes()]).toEqual([]);
});

test('release notes begin after the baseline, and create no tag or release', async () => {
  const { page, model, scratch } = desk;
  await project.tag('v1.0.0');
  const run = await addInForm('Release notes', async (form) => {
    await form.getByRole('combobox', { name: 'Project' }).fill('team/tally');
    await form.getByLabel('Only tags like this').fill('v*');
  });
  expect((await run()).items).toEqual([]);
  expect(model.requests).toEqual([]);

  const change = await openChange('Split by shares');
  await project.merge(change);
  await project.tag('v1.1.0', { message: 'Shares' });
  await run();

  await expect(page.getByRole('tabpanel')).toContainText('Bills can be split unevenly.');
  await inspect(page, 'results');
  expect((await run()).items).toEqual([]);
  expect(model.requests.map(({ tools }) => tools.length)).toEqual([0]);
  expect(writes()).toEqual([]);
  const { stdout } = await loopx(scratch, ['loop', 'results', run.id, '--markdown']);
  expect(stdout).toContain(`- Split by shares. ([team/tally!${change.iid}](<${change.url}>))`);
});

test('the morning brief joins its sources, and names the one that fails', async () => {
  const { app, page, gitlab, scratch, model } = desk;
  const standUp = event('Stand-up', ...between(Date.now() - MINUTE, Date.now() + 30 * MINUTE), ...PEOPLE);
  const calendars = await serveOnLoopback(({ url }) =>
    url.pathname === '/work.ics' ? { status: 200, body: calendarOf(standUp) } : { status: 503, body: '' },
  );
  scratch.defer(() => calendars.stop());
  for (const id of ['work', 'home'])
    await app.api('account.add', { id, type: 'ics', settings: {}, secret: `${calendars.origin}/${id}.ics` });
  gitlab.addTodo(project.addIssue({ title: 'Which database?', assignees: [] }), { action: 'mentioned' });
  const asked = model.requests.length;

  const run = await addInForm('Morning brief', (form) => form.getByLabel('Lines in each section').fill('2'));
  await loopx(scratch, ['loop', 'set', run.id, '--use', 'gitlab', '--use', 'work', '--use', 'home']);
  const { status, items } = await run();

  expect(status).toBe('done');
  expect(items[0].briefing.sections.map(({ heading, lines }) => [heading, lines.at(-1).text])).toEqual([
    ['Today’s meetings', expect.stringContaining('Stand-up')],
    ['Reviews waiting for you', 'team/tally!2 Tidy the parser'],
    ['To-dos', 'team/tally#4 Which database?'],
    ['Assigned issues', 'And 1 more'],
    ['What your loops did', 'Release notes'],
    ['Could not read', 'home'],
  ]);
  await expect(page.getByRole('tabpanel')).toContainText('Stand-up');
  await inspect(page, 'results');
  expect(model.requests).toHaveLength(asked);
});
