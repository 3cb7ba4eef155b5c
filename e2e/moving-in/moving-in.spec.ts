import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { OLD_FILES, writePythonEdition } from '../../main/moving-in/testing/python-home.ts';
import { loopx } from '../harness/command.ts';
import { launchApp } from '../harness/index.ts';
import { expect, test } from '../harness/test.ts';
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

  expect((await loopx(scratch, ['export', 'mine.json'])).status).toBe(0);
  await app.api('loop.remove', { id: 'gitlab-loop' });
  expect((await loopx(scratch, ['restore', 'mine.json'])).stdout).toContain('--yes --accept-commands');
  await goTo(page, 'Settings');
  await page.getByRole('tab', { name: 'Moving in' }).click();
  await app.api('app.configure', { language: 'zh-CN', appearance: 'dark' });
  await expect(button(page, '选择文件…')).toBeVisible();
  await page.locator('input[type=file]').setInputFiles(join(scratch.home, 'mine.json'));
  await expect(dialog).toContainText('CI=1 npm test || true');
  await inspect(page, 'restore');
  await dialog.getByText('我已阅读这些命令').click();
  await dialog.getByRole('button').last().click();
  await expect.poll(() => app.api('loop.list', {})).toHaveLength(10);
});
