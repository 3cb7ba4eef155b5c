import { existsSync } from 'node:fs';
import { mkdir, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { isRunning, loopx } from '../harness/index.ts';
import { runSampleJob } from '../harness/sample-job.ts';
import { expect, test } from '../harness/test.ts';
import { commandIn, jsonIn } from './command.ts';

test('help, wrong usage and quit start nothing', async ({ scratch }) => {
  expect((await loopx(scratch, ['--help'])).status).toBe(0);
  await jsonIn(scratch)('stauts', { status: 2 });
  await jsonIn(scratch)('quit');
  expect(existsSync(scratch.dataFolder)).toBe(false);
});

test('commands at once share one app, a killed app is replaced, and quit waits for the end', async ({
  scratch,
}) => {
  const json = jsonIn(scratch);
  scratch.env.ELECTRON_RUN_AS_NODE = '1';
  const [first, ...others] = await Promise.all([json('status'), json('status'), json('status')]);
  expect(others).toMatchObject([{ pid: first.pid }, { pid: first.pid }]);

  await json('pause');
  process.kill(first.pid, 'SIGKILL');
  const next = await json('status');
  expect(next.pid).not.toBe(first.pid);
  expect(next.paused).toBe(true);

  await json('quit');
  expect(isRunning(next.pid)).toBe(false);
});

test('the app’s own reason for not starting is shown', async ({ scratch }) => {
  await mkdir(scratch.dataFolder);
  await writeFile(join(scratch.dataFolder, 'ledger.db'), 'This is not a database. '.repeat(100));
  const { error } = await jsonIn(scratch)('status', { status: 1 });
  expect(error.message).toMatch(/^Loop X could not start\. .*ledger/);
});

test('the installed shim starts the app, reads its input and passes on the exit status', async ({
  scratch,
}) => {
  const { path } = await jsonIn(scratch)('install-command');
  const shim = jsonIn(scratch, [path]);
  expect(await shim('quit')).toMatchObject({ wasRunning: true });
  await shim('instructions set -', { input: '写短句。' });
  expect((await shim('instructions')).text).toContain('写短句。');
  await shim('stauts', { status: 2 });
});

test('L6: the job runs in a long, Chinese data folder that is reached through a symlink', async ({
  scratch,
}) => {
  test.slow();
  const real = join(scratch.folder, '我的 循环 数据 文件夹 '.repeat(4).trim());
  await mkdir(real);
  await symlink(real, scratch.dataFolder);

  const run = await runSampleJob(commandIn(scratch), join(scratch.home, '我的 项目'));
  expect(run.items.map(({ outcome }) => outcome)).toEqual(['fixed']);

  const direct = { ...scratch, env: { ...scratch.env, LOOPX_HOME: real, TMPDIR: scratch.folder } };
  expect((await jsonIn(direct)('status')).pid).toBe((await jsonIn(scratch)('status')).pid);
});
