import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { launchApp, ROOT, waitFor } from '../harness/index.ts';
import { expect, test } from '../harness/test.ts';
import { startDiscordBot, startSlackBot } from '../stand-ins/chat/index.ts';
import { startGitLab } from '../stand-ins/gitlab/index.ts';

/** The bundler heads each module's code with its path. */
function sdksIn(files) {
  const names = files.flatMap(
    (file) =>
      readFileSync(file, 'utf8').match(/(?<=node_modules\/)@(slack|discordjs|octokit|notionhq)\b/g) ?? [],
  );
  return [...new Set<string>(names)].toSorted();
}

test('with no bot on, no listener runs and no process loads a chat library', async ({ scratch }) => {
  const [slack, discord, gitlab] = await Promise.all([startSlackBot(), startDiscordBot(), startGitLab()]);
  scratch.defer(() => Promise.all([slack.stop(), discord.stop(), gitlab.stop()]));
  const trace = join(scratch.folder, 'loads.txt');
  writeFileSync(trace, '');
  scratch.env.PROBE_LOADS_FILE = trace;
  function loaded() {
    const loads = [...readFileSync(trace, 'utf8').matchAll(/^(\S+) (file:.+)$/gm)];
    const files = new Set(loads.map(([, , url]) => url));
    return {
      jobs: [...new Set(loads.map(([, job]) => job))],
      libraries: sdksIn([...files].map((url) => new URL(url))),
    };
  }

  const first = await launchApp(scratch, { hidden: true });
  await first.api('pause', {});
  for (const [id, { type, settings, secret }] of Object.entries({ slack, discord })) {
    await first.api('account.add', { id, type, settings, secret });
    await first.api('loop.add', { id, kind: 'bot', use: [id] });
    await first.api('pause', { loop: id });
  }
  await first.api('resume', {});
  await first.close();

  const { api } = await launchApp(scratch, { hidden: true });
  await gitlab.addProject('team/app', { files: { 'README.md': '# App' } });
  await api('account.add', {
    id: 'code',
    type: 'gitlab',
    settings: { url: gitlab.url },
    secret: gitlab.token,
  });
  await api('account.test', { id: 'code' });
  const settings = { projects: [{ project: 'team/app', test: 'true' }] };
  await api('loop.add', { id: 'issues', kind: 'issues', use: ['code'], schedule: '0 0 29 2 *', settings });
  expect(await api('run.wait', await api('run.start', { loop: 'issues' }))).toMatchObject({ status: 'done' });
  await api('bot.list', {});

  expect(loaded()).toEqual({ jobs: expect.arrayContaining(['run']), libraries: [] });
  expect(loaded().jobs).not.toContain('chat.listen');
  expect([slack.listeners(), discord.listeners()]).toEqual([0, 0]);
  // Main is minified, so its list of licences is what names the packages in it.
  const packages = readFileSync(join(ROOT, 'dist', 'main', 'LICENSES.md'), 'utf8');
  expect(packages).toContain('## zod');
  expect(packages).not.toMatch(/^## @(slack|discordjs|octokit|notionhq)\//m);

  await test.step('each bot that is turned on brings in its own library', async () => {
    await api('resume', { loop: 'slack' });
    await waitFor('Slack’s listener', () => slack.listeners() === 1);
    expect(loaded().libraries).toEqual(['@slack']);
    await api('resume', { loop: 'discord' });
    await waitFor('Discord’s listener', () => discord.listeners() === 1);
    expect(loaded().libraries).toEqual(['@discordjs', '@slack']);
  });
});
