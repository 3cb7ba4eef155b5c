import { button, expect, goTo, inspect, shareDesk, test } from './desk.ts';

const desk = shareDesk();

test('Pi turns an issue into a verified change', async () => {
  const { app, model } = desk;
  await app.api('agent.set', { name: 'pi', path: model.agentPath('pi'), env: model.agentEnv('pi') });
  await desk.addSample(1);
  await desk.addLoop({ agent: 'pi' });
  expect(await desk.run()).toMatchObject({ items: [{ outcome: 'fixed' }] });
  expect(new Set(model.requests.map(({ agent }) => agent))).toEqual(new Set(['pi']));
});

test('an agent moves out of the fold once it is set up, and says what it can be held to', async () => {
  const { page, app, model } = desk;
  await app.api('agent.set', { name: 'pi', path: model.agentPath('pi'), env: model.agentEnv('pi') });
  await goTo(page, 'Settings');
  await page.getByRole('tab', { name: 'Agents' }).click();
  await expect(page.getByRole('region', { name: 'Pi', exact: true })).toContainText(
    /Loops and conversations.*Ready/,
  );
  const own = page.getByRole('region', { name: 'ACP agent' });
  await expect(own).toBeHidden();
  await inspect(page, 'agents');

  await page.getByText('Other agents').click();
  await own.scrollIntoViewIfNeeded();
  await inspect(page, 'other-agents');
  await button(own, 'Options…').click();
  const dialog = page.getByRole('dialog');
  await expect(dialog).toContainText('It keeps its own tools');
  await dialog.getByLabel('Program').fill(model.agentPath('opencode'));
  await dialog.getByLabel('Arguments').fill('acp\n--pure');
  await dialog.getByLabel('Login files').fill('/etc');
  await button(dialog, 'Save').click();
  await expect(dialog).toContainText('Name a file in your home folder');
  await inspect(page, 'acp-agent');
  await dialog.getByLabel('Login files').fill('~/.agent/auth.json');
  await button(dialog, 'Save').click();
  await expect(own).toContainText('Found');
  expect((await app.api('agent.list', {})).at(-1)).toMatchObject({
    args: ['acp', '--pure'],
    loginFiles: ['~/.agent/auth.json'],
  });

  await page.emulateMedia({ colorScheme: 'dark' });
  await app.api('app.configure', { language: 'zh-CN' });
  await button(page.getByRole('region', { name: 'Pi', exact: true }), '选项…').click();
  await expect(page.getByRole('dialog')).toContainText('并入当前这一轮');
  await inspect(page, 'pi-chinese');
});
