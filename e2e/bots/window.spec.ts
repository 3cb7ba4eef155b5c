import { waitFor } from '../harness/index.ts';
import { startDiscordBot } from '../stand-ins/chat/index.ts';
import { button, expect, goTo, heading, inspect, shareDesk, test, WHOLE_RUN } from '../window/desk.ts';
import { botScript, sends, unreadIn } from './script.ts';

const inTally = (call, input = {}) => ({ call, input: { repository: 'team/tally', ...input } });
const usual = botScript({
  'in flight': [inTally('recent_work')],
  'Please fix': [
    inTally('request_change', { title: 'Splitting a bill loses cents', details: 'The shares must add up.' }),
  ],
});

function script(conversation) {
  const unread = unreadIn(conversation);
  if (unread.includes('anyone there')) return { prose: 'Thoughts that are for nobody.' };
  if (unread.includes('is slow') && conversation.turn === 1)
    return sends('On which branch?', { remindAfterMinutes: 120 });
  return usual(conversation);
}

const desk = shareDesk({ script });

test('a Discord bot on Codex is made, paired, admitted and looked after in the window', async () => {
  const { app, page, gitlab, model, scratch } = desk;
  const discord = await startDiscordBot();
  scratch.defer(() => discord.stop());
  const [owner, teammate] = [discord.addPerson('owner'), discord.addPerson('teammate')];
  const [dev, ops] = [discord.addChannel('dev'), discord.addChannel('ops', { joined: false })];
  const project = await desk.addSample(0);
  for (const [sourceBranch, title] of [
    ['loop/round-shares', 'Round each share'],
    ['experiment', 'The owner’s own experiment'],
  ]) {
    await project.push({ branch: sourceBranch, files: { 'notes.md': title } });
    project.openMergeRequest({ sourceBranch, title, author: 'owner' });
  }
  const { type, settings, secret } = discord;
  await app.api('account.add', { id: 'discord', type, settings, secret });
  await app.api('account.add', {
    id: 'gitlab',
    type: 'gitlab',
    settings: { url: gitlab.url },
    secret: gitlab.token,
  });
  await app.api('app.configure', { offeredKeepRunning: true, appearance: 'light' });
  const row = page.getByRole('option', { name: /Helper/ });
  const region = (name) => page.getByRole('region', { name, exact: true });

  async function answerTo({ id, channel, thread, text }) {
    await expect
      .poll(() => app.api('bot.thread', { id: 'helper', channel, thread }), { ...WHOLE_RUN, message: text })
      .toContainEqual(expect.objectContaining({ id, isRead: true }));
    return JSON.stringify(discord.posts.filter((post) => post.thread === thread));
  }

  await test.step('the form has no schedule or rehearsal, and offers only agents that hold the boundary', async () => {
    await app.api('agent.set', { name: 'cursor', path: model.agentPath('codex') });
    await goTo(page, 'Loops');
    await button(page, /^Chat bot/).click();
    const form = page.getByRole('dialog', { name: 'Chat bot' });
    await form.getByLabel('Name', { exact: true }).fill('Helper');
    await form.getByText('gitlab', { exact: true }).click();
    await button(form, 'Add project').click();
    await expect(form.getByRole('combobox', { name: 'Repository' })).toHaveValue('team/tally');
    await expect(form.getByText(/terms of a personal subscription/)).toBeVisible();
    await form.getByText('Let teammates use it').click();
    await form.getByLabel('Questions an hour').fill('3');
    await expect(form.getByText(/^Schedule$|rehearsal/)).toHaveCount(0);
    await inspect(page, 'form');
    const agent = form.getByLabel('Agent', { exact: true });
    await expect(agent).not.toContainText('Cursor');
    await agent.selectOption('Codex');
    await button(form, 'Add loop').click();
    await expect(row).toContainText('Not paired');
    await expect(button(page, 'Run now')).toHaveCount(0);
    await inspect(page, 'unpaired');
  });

  await test.step('the code on show pairs it, and a channel is admitted', async () => {
    await button(page, 'Pair with it').click();
    const code = await page.getByText(/^LOOP-/).innerText();
    await inspect(page, 'pairing');
    discord.dm(owner, code);
    await expect(row).toContainText('Listening');
    await expect.poll(app.tray.labels).toContain('Helper: Listening');
    await button(page, 'Admit a channel…').click();
    await expect(button(page, 'Admit')).toBeVisible();
    await inspect(page, 'admit');
    await button(page, 'Admit').click();
    await expect(page.getByText('It is in no other channel.')).toBeVisible();
    await button(page, 'Done').click();
    await expect(page.getByLabel('What wakes it in #dev')).toHaveValue('mentions');
  });

  await test.step('it knows Loop X’s merge requests on the code host, and not the owner’s own', async () => {
    const answer = await answerTo(discord.mention(teammate, dev, 'What is in flight?'));
    expect(answer).toMatch(/!1 Round each share http/);
    expect(answer).not.toContain('own experiment');
    const [{ id }] = await app.api('run.list', { loop: 'helper' });
    expect(await app.api('run.show', { id })).toMatchObject({ agent: 'codex', trigger: 'chat' });
  });

  await test.step('three threads are served, and each person’s use and the reminder are on show', async () => {
    await page.getByLabel('What wakes it in #dev').selectOption('Every message');
    await waitFor('the level', async () => (await app.api('bot.list', {}))[0].channels[0].level === 'all');
    await Promise.all([
      answerTo(discord.say(teammate, dev, 'The build is slow. <b>Very</b> slow.')),
      answerTo(discord.mention(teammate, dev, 'Please fix the lost cents.')),
      answerTo(discord.mention(owner, dev, 'Is anyone there?')),
    ]);
    await expect(region('People').getByRole('row', { name: /teammate/ })).toContainText('Used up · 3 / 3');
    await inspect(page, 'overview');
    await page.getByRole('tab', { name: 'Threads' }).click();
    await button(region('Recent threads'), /The build is slow/).click();
    await expect(region('Recent threads')).toContainText('It hears everything in this channel.');
    await expect(region('Reminders')).toContainText('<b>Very</b>');
    await inspect(page, 'conversations');
    await button(page, 'Cancel the reminder').click();
    await expect(region('Reminders')).toBeHidden();
    await button(page, 'Show the run').click();
    await button(region('Results'), /The build is slow/).click();
    await expect(region('Results')).toContainText('It hears everything in this channel.');
    await expect(page.getByRole('option', { name: /1 not answered/ })).toBeVisible();
    await expect(button(page, 'Retry')).toHaveCount(0);
    await inspect(page, 'run');
  });

  await test.step('Review has the invitation, the change and the silence', async () => {
    discord.invite(teammate, ops);
    discord.mention(owner, ops, 'Join us.');
    await goTo(page, 'Review');
    await page.getByRole('option', { name: /Admit Helper to #ops/ }).click();
    await expect(region('What approval grants')).toContainText('Mentions there wake it.');
    await inspect(page, 'invitation');
    await button(page, 'Approve').click();
    await page.getByRole('option', { name: /got no answer/ }).click();
    await expect(region('Details')).toContainText('The agent ended its turn without speaking.');
    await inspect(page, 'unanswered');
    await button(page, 'Mark as seen').click();
    await expect(heading(page, 'Splitting a bill loses cents')).toBeVisible();
    await expect(region('Details')).toContainText('The shares must add up.');
    await inspect(page, 'change');
    await button(page, 'Reject').click();
    await waitFor('the no', () => discord.posts.some(({ text }) => text.includes('The owner declined')));
    expect(JSON.stringify(discord.posts)).not.toContain('Thoughts');
  });

  await test.step('a revoked token shows on Today, in the tray and on the bot', async () => {
    discord.revokeToken();
    await goTo(page, 'Today');
    await expect(region('Bots')).toContainText('Token revoked');
    await expect.poll(app.tray.labels).toContain('Helper: Token revoked');
    await inspect(page, 'today');
    await button(region('Bots'), /Helper/).click();
    await expect(button(page, 'Open account')).toBeVisible();
    await app.api('app.configure', { appearance: 'dark', language: 'zh-CN' });
    await expect(page.getByLabel('#ops 中什么会唤醒它')).toHaveValue('mentions');
    await inspect(page, 'revoked-dark-chinese');
    await page.getByRole('tab', { name: '话题' }).click();
    await button(page, /Please fix/).click();
    await inspect(page, 'conversations-dark-chinese');
  });
});
