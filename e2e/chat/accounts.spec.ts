import { loopx, waitFor } from '../harness/index.ts';
import { startDiscordBot, startSlackBot } from '../stand-ins/chat/index.ts';
import { button, expect, goTo, inspect, shareDesk, test } from '../window/desk.ts';

const desk = shareDesk();

async function started(starting) {
  const service = await starting;
  desk.scratch.defer(() => service.stop());
  return service;
}

test('the Slack form hands out the app manifest that loopx prints, and Test names a missing scope', async () => {
  const { page, scratch, app } = desk;
  const slack = await started(startSlackBot());
  slack.withhold('files:write');
  await goTo(page, 'Connectors');
  await button(page, /^Slack bot/).click();
  const form = page.getByRole('dialog', { name: 'Slack bot' });
  await form.getByText('Where do I get this?').click();
  await button(form, 'Copy the app manifest').click();
  const { stdout } = await loopx(scratch, ['account', 'template', 'slack-bot']);
  expect(JSON.parse(stdout).settings.socket_mode_enabled).toBe(true);
  expect(await app.electron.evaluate(({ clipboard }) => clipboard.readText())).toBe(stdout.trim());
  await inspect(page, 'slack-guide');

  const [botToken, appToken] = slack.secret.split('\n');
  await form.getByLabel('Bot token').fill(botToken);
  await form.getByLabel('App-level token').fill(appToken);
  await form.getByText('More options').click();
  await form.getByLabel('API address').fill(slack.settings.url);
  await button(form, 'Test').click();
  await expect(form.getByText('A permission is missing: files:write.')).toBeVisible();
  await button(form, 'Connect').click();
  await expect(form).toBeHidden();
});

for (const [id, start] of Object.entries({ slack: startSlackBot, discord: startDiscordBot })) {
  test(`the built worker tests a ${id} account, and hears it again after a cut`, async () => {
    const { app } = desk;
    const service = await started(start());
    const [account, owner] = [`${id}-seat`, service.addPerson('dev')];
    const channel = service.addChannel('general');
    const { type, settings, secret } = service;
    await app.api('account.add', { id: account, type, settings, secret });
    expect(await app.api('account.test', { id: account })).toMatchObject({ ok: true, missing: [] });
    expect((await app.api('account.peek', { id: account })).items).toEqual([
      { title: `#general (${channel.id})` },
    ]);

    const sockets = (count) => waitFor(`${count} sockets`, () => service.listeners() === count);
    await app.api('loop.add', { id, kind: 'bot', use: [account] });
    await sockets(1);
    const { code } = await app.api('bot.pair', { id });
    service.dropSocket();
    await sockets(0);
    await sockets(1);
    const { channel: direct } = service.dm(owner, code);
    await expect.poll(() => service.posts).toMatchObject([{ channel: direct }]);
    await app.api('loop.remove', { id });
    await sockets(0);
  });
}
