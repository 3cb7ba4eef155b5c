import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { OLD_FILES, writePythonEdition } from '../../main/moving-in/testing/python-home.ts';
import { loopx } from '../harness/command.ts';
import { api, launchApp } from '../harness/index.ts';
import { SAMPLE_FOLDER } from '../harness/sample-job.ts';
import { concludes } from '../harness/sample-script.ts';
import { expect, test } from '../harness/test.ts';
import { startGitLab } from '../stand-ins/gitlab/index.ts';
import { startScriptedModel } from '../stand-ins/model/index.ts';
import { startSlack } from '../stand-ins/slack.ts';
import { button, goTo, inspect } from '../window/desk.ts';

test('the welcome offers an import, and Settings restores what the command exported', async ({ scratch }) => {
  const moved = join(scratch.home, '.loopx');
  mkdirSync(moved);
  symlinkSync(moved, scratch.dataFolder);
  writePythonEdition(moved, scratch.home);
  const app = await launchApp(scratch);
  const page = await app.window();
  await page.emulateMedia({ reducedMotion: 'reduce' });
  const dialog = page.getByRole('dialog');

  await button(page, 'Preview the import…').click();
  await expect(dialog).toContainText('launchctl bootout');
  await inspect(page, 'preview');
  await dialog.getByText('Copy the secrets').click();
  await button(dialog, 'Import').click();
  await expect(dialog).toContainText('Sign in as me@corp.test.');
  await button(dialog, 'Continue').click();
  expect((await app.api('loop.list', {})).filter(({ paused }) => paused)).toHaveLength(10);
  expect(JSON.parse(readFileSync(join(moved, 'loops.json'), 'utf8'))).toEqual(OLD_FILES['loops.json']);

  await goTo(page, 'Settings');
  await page.getByRole('tab', { name: 'Moving in' }).click();
  const saved = join(scratch.home, 'saved.json');
  await app.electron.evaluate(({ session }, path) => {
    session.defaultSession.once('will-download', (_, item) => item.setSavePath(path));
  }, saved);
  await button(page, 'Export…').click();
  expect((await loopx(scratch, ['export', 'mine.json'])).status).toBe(0);
  const mine = join(scratch.home, 'mine.json');
  await expect.poll(() => existsSync(saved) && readFileSync(saved, 'utf8')).toBe(readFileSync(mine, 'utf8'));

  await app.api('loop.remove', { id: 'gitlab-loop' });
  expect((await loopx(scratch, ['restore', 'mine.json'])).stdout).toContain('--yes --accept-commands');
  await app.api('app.configure', { language: 'zh-CN', appearance: 'dark' });
  await expect(button(page, '选择文件…')).toBeVisible();
  await page.locator('input[type=file]').setInputFiles(mine);
  await expect(dialog).toContainText('CI=1 npm test || true');
  await inspect(page, 'restore');
  await dialog.getByText('我已阅读这些命令').click();
  await dialog.getByRole('button').last().click();
  await expect.poll(() => app.api('loop.list', {})).toHaveLength(10);
});

test('loopx imports a loop with its secrets, which then runs and asks before it writes', async ({
  scratch,
}) => {
  const reply = 'Dollars, euros and pounds.';
  const model = await startScriptedModel(() => concludes({ outcome: 'answered', summary: 'Told.', reply }));
  const [gitlab, slack] = [await startGitLab(), await startSlack()];
  scratch.defer(() => Promise.all([model.close(), gitlab.stop(), slack.stop()]));
  const project = await gitlab.addProject('team/tally', { folder: SAMPLE_FOLDER });
  const issue = project.addIssue({ title: 'Which currencies are there?', description: 'Just asking.' });
  const old = {
    '.gitlab/config.json': { default: 'work', instances: { work: { url: gitlab.url, token: gitlab.token } } },
    '.slack/config.json': { webhook_url: slack.url },
    '.loop-engineering/loops.json': OLD_FILES['loops.json'].slice(0, 1),
    '.loop-engineering/projects.json': {
      projects: { tally: { project_id: project.id, test_cmd: 'X=1 true' } },
    },
  };
  for (const [name, value] of Object.entries(old)) {
    mkdirSync(dirname(join(scratch.home, name)), { recursive: true });
    writeFileSync(join(scratch.home, name), JSON.stringify(value));
  }
  const call = api(scratch);

  const { stdout } = await loopx(scratch, ['import']);
  expect(stdout).toMatch(/gitlab-loop.*paused[^]*Needs signing in again[^]*Nothing was changed/);
  expect(await call('loop.list', {})).toEqual([]);
  const { json } = await loopx(scratch, ['import', '--yes', '--copy-secrets', '--json']);
  expect(json).toMatchObject({ signIns: [], backup: expect.stringContaining('moving-in') });

  await call('agent.set', { name: 'claude', path: model.agentPath('claude'), env: model.agentEnv('claude') });
  await call('resume', { loop: 'gitlab-loop' });
  const run = await call('run.wait', await call('run.start', { loop: 'gitlab-loop' }));
  expect(run).toMatchObject({ items: [{ effects: [{ status: 'held' }] }], messages: [{ status: 'done' }] });
  expect(issue.notes).toEqual([]);
  await call('review.approve', (await call('review.list', {}))[0]);
  expect(issue.notes).toMatchObject([{ body: expect.stringContaining(reply) }]);
});
