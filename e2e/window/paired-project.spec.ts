import { loopx } from '../harness/index.ts';
import { isReviewer } from '../harness/sample-script.ts';
import { adf, smartLink } from '../stand-ins/jira/adf.ts';
import { startJira } from '../stand-ins/jira/index.ts';
import { startNotion } from '../stand-ins/notion.ts';
import { button, expect, goTo, inspect, shareDesk, test, useQuickChecks, WHOLE_RUN } from './desk.ts';

const desk = shareDesk();
const POLICY = 'Finance has ruled that whoever is listed first pays the odd cent.';

test('a Jira issue that links a Notion page becomes a merge request, and the digest is filed in Notion', async () => {
  const { page, app, gitlab, model, scratch } = desk;
  const [jira, notion] = await Promise.all([startJira(), startNotion()]);
  scratch.defer(() => Promise.all([jira.stop(), notion.stop()]));
  const project = await desk.addSample(0);
  const bystander = project.addIssue({ title: 'Unrelated, with the same number', assignees: ['teammate'] });
  const policy = notion.addPage({ title: 'Rounding policy', paragraphs: [POLICY] });
  const hidden = notion.addPage({ title: 'Salaries', shared: false });
  const body = adf('Three people pay 999 of 1000.', smartLink(policy.url), smartLink(hidden.url));
  const ticket = jira.addIssue({ title: 'Splitting a bill loses cents', body });
  await app.api('account.add', {
    id: 'gitlab',
    type: 'gitlab',
    settings: { url: gitlab.url },
    secret: gitlab.token,
  });
  const form = page.getByRole('dialog');

  await test.step('Jira is connected in the form', async () => {
    await goTo(page, 'Connectors');
    await button(page, /^Add/).click();
    await inspect(page, 'gallery');
    await button(form, /^Jira/).click();
    await form.getByLabel('Jira site').fill(ticket.url);
    await form.getByLabel('Atlassian e-mail address').fill(jira.account.settings.email);
    await form.getByLabel('API token').fill(jira.account.secret);
    await button(form, 'Test').click();
    await expect(form.getByText(/Connected: .*owner/)).toBeVisible();
    await button(form, 'Connect').click();
    await expect(page.getByRole('option', { name: /jira.*Connected/ })).toBeVisible();
  });

  await test.step('Notion’s page for digests is picked from those that are shared', async () => {
    await button(page, /^Add/).click();
    await button(form, /^Notion/).click();
    await button(form, 'Choose…').click();
    await expect(form.getByRole('alert')).toContainText('“Integration secret” is missing.');
    await form.getByLabel('Integration secret').fill(notion.account.secret);
    await form.getByText('More options').click();
    await form.getByLabel('API address').fill(notion.origin);
    await form.getByLabel('Page for digests').fill('half a li');
    await button(form, 'Choose…').click();
    const shared = form.getByLabel('Shared with this account');
    await expect(shared.getByRole('option')).toHaveText(['Choose…', 'Digests', 'Rounding policy']);
    await shared.selectOption('Digests');
    await expect(form.getByLabel('Page for digests')).toHaveValue(notion.parent.url);
    await inspect(page, 'notion-form');
    await button(form, 'Connect').click();
    await expect(form).toBeHidden();
    expect(notion.messages).toEqual([]);
  });

  await test.step('its project is paired with a repository, each from its own list', async () => {
    await goTo(page, 'Loops');
    await button(page, /^Assigned issues/).click();
    const repository = form.getByRole('combobox', { name: 'Repository' });
    await expect(repository).toBeHidden();
    for (const box of await form.getByRole('checkbox', { name: /jira|notion/i }).all())
      await box.press('Space');
    await form.getByRole('combobox', { name: 'Project' }).clear();
    await form.getByRole('combobox', { name: 'Project' }).pressSequentially('engin');
    await page.getByRole('option', { name: /^ENG/ }).click();
    await repository.clear();
    await repository.pressSequentially('tal');
    await page.getByRole('option', { name: 'team/tally' }).click();
    await expect(form.getByLabel('Test command')).toHaveValue(/test/);
    await useQuickChecks(form);
    await button(form, 'Test project').click();
    await expect(form.getByText('The project works in the sandbox.')).toBeVisible(WHOLE_RUN);
    await inspect(page, 'paired-form');
    await button(form, 'Add loop').click();
    await expect(form).toBeHidden();
  });

  await test.step('the agent reads the page, so even a loop that acts waits for the owner', async () => {
    expect((await loopx(scratch, ['loop', 'set', 'issues', '--writes', 'act'])).status).toBe(0);
    const run = await desk.run();
    expect(run.items, run.reason).toMatchObject([
      { reference: 'ENG-1', outcome: 'fixed', holds: [{ kind: 'confidential' }] },
    ]);
    expect(model.requests.find((request) => !isReviewer(request)).prompt).toContain(POLICY);
    expect(JSON.stringify(run.receipt.read)).toContain(policy.url);
    expect(JSON.stringify(run.receipt.withheld)).toContain(hidden.url);
    expect([await project.pushes(), ticket.comments]).toEqual([[], []]);
    await expect.poll(() => notion.messages.map(({ text }) => text).join()).toContain('ENG-1');
  });

  await test.step('approved, it opens one merge request, which the ticket is told of', async () => {
    await goTo(page, /Review/);
    await expect(page.getByText(/The agent read linked pages/).first()).toBeVisible();
    await inspect(page, 'held');
    await button(page, /^Approve/).click();
    await expect.poll(() => ticket.comments, WHOLE_RUN).toHaveLength(1);
    const [request] = project.mergeRequests;
    expect(request).toMatchObject({
      sourceBranch: expect.stringMatching(/^loop\/eng-1-/),
      title: expect.stringMatching(/^ENG-1: /),
      description: expect.stringContaining(`[ENG-1](${ticket.url})`),
    });
    expect(JSON.stringify(ticket.comments[0].body)).toContain(`"href":"${request.url}"`);
    expect((await desk.run()).items).toEqual([]);
    expect(await app.api('worktrees.tidy', {})).toMatchObject([{ account: 'gitlab', state: 'open' }]);

    await project.merge(request);
    expect(bystander.state).toBe('opened');
    expect(await app.api('worktrees.tidy', {})).toEqual([]);
    expect(project.mergeRequests).toHaveLength(1);
  });
});
