import { existsSync } from 'node:fs';
import { mkdir, readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { api, createScratch, launchApp, loopx, spawnApp, startApp } from '../harness/index.ts';
import { displayVariables } from '../harness/programs.ts';
import { expect, test } from '../harness/test.ts';
import { windowCount } from './support.ts';

test('there is one instance for each data folder, and a second launch opens its window', async ({
  scratch,
}) => {
  const app = await launchApp(scratch, { hidden: true });
  const { pid } = await app.api('status', {});

  expect(await spawnApp(scratch, { args: ['--hidden'] }).ended).toBe(0);
  expect(await windowCount(app)).toBe(0);
  expect(await spawnApp(scratch, { args: [], env: displayVariables() }).ended).toBe(0);
  await expect.poll(() => windowCount(app)).toBe(1);
  expect(await app.api('status', {})).toMatchObject({ pid });

  const other = await createScratch();
  scratch.defer(() => other.cleanUp());
  const beside = await startApp(other, { env: { HOME: scratch.home } });
  expect(await api(other)('status', {})).toMatchObject({ pid: beside.pid });
});

test('keeps to its private folder, quits cleanly on SIGTERM, and starts again after a kill', async ({
  scratch,
}) => {
  const killed = await startApp(scratch);
  killed.kill('SIGKILL');
  await killed.ended;

  const app = await startApp(scratch);
  expect((await stat(scratch.dataFolder)).mode & 0o777).toBe(0o700);
  expect(await readdir(scratch.dataFolder)).toEqual(expect.arrayContaining(['profile', 'api.sock']));
  expect(existsSync(join(scratch.home, '.config', 'Loop X'))).toBe(false);
  app.kill('SIGTERM');
  expect(await app.ended).toBe(0);
  expect(await readdir(scratch.dataFolder)).not.toContain('api.sock');
});

test('a start that cannot succeed ends with the cause and status 1', async ({ scratch }) => {
  await mkdir(join(scratch.dataFolder, 'api.sock', 'in-the-way'), { recursive: true });

  const hidden = spawnApp(scratch);
  expect(await hidden.ended).toBe(1);
  expect(hidden.stderr()).toMatch(/Loop X could not start\. .*api\.sock/);

  const opened = spawnApp(scratch, { args: [], env: displayVariables(), probe: true });
  expect(await opened.ended).toBe(1);
  expect(opened.stderr()).toMatch(/dialog: Loop X could not start\. .*api\.sock/);
});

test('the installed command runs through the app, and starts it when needed', async ({ scratch }) => {
  await startApp(scratch);
  const { path, advice } = await api(scratch)('app.installCommand', {});
  expect(advice).toContain('.local/bin');
  expect(await api(scratch)('app.info', {})).toMatchObject({ commandPath: path });
  await scratch.quitApp();

  const shim = (args: string[], input?: string) => loopx(scratch, args, { program: [path], input });
  expect(await shim(['--version'])).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^\d+\.\d+\.\d+\n$/),
    stderr: '',
  });
  expect(await shim(['status', '--json'])).toMatchObject({ status: 0, json: { paused: false }, stderr: '' });
  expect(await shim(['no-such-command'])).toMatchObject({ status: 2 });
  const add = ['account', 'add', 'slack-webhook', 'chat', '--secret-stdin'];
  expect(await shim(add, 'http://127.0.0.1:9/services/made-up')).toMatchObject({ status: 0 });
  expect(await api(scratch)('account.list', {})).toMatchObject([{ id: 'chat', hasSecret: true }]);
});
