import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { isRunning } from '../workers/process/testing/scratch.ts';
import { loginEnvironment } from './login-shell.ts';

/** What an app started from the Dock has, for an owner with this rc file. */
function fromDock(rc: string, folders: string[] = []) {
  const home = mkdtempSync(join(tmpdir(), 'lx 家 '));
  onTestFinished(() => rmSync(home, { recursive: true }));
  writeFileSync(join(home, '.bash_profile'), rc);
  for (const folder of folders) mkdirSync(join(home, folder), { recursive: true });
  return { HOME: home, SHELL: '/bin/bash', PATH: '/usr/bin:/bin' };
}

const inHome = ({ PATH, HOME }) =>
  PATH.split(':').flatMap((folder) => (folder.startsWith(HOME) ? [folder.slice(HOME.length + 1)] : []));

test('L1: a shell that dawdles is ended without blocking, and nvm’s folders are found all the same', async () => {
  const nodes = ['v9.0.0', 'v20.1.0', 'v24.2.0'].map((version) => `.nvm/versions/node/${version}/bin`);
  const start = fromDock('echo Welcome; sleep 31 & echo $! > ~/pid; wait', [
    ...nodes,
    '.nvm/alias',
    '.local/bin',
  ]);
  writeFileSync(join(start.HOME, '.nvm/alias/default'), '20\n');
  let answered = false;
  const asking = loginEnvironment(start, 4000).finally(() => (answered = true));
  const sleeper = () => Number(readFileSync(join(start.HOME, 'pid'), 'utf8'));
  await expect.poll(sleeper, { timeout: 20_000 }).toBeGreaterThan(0);
  expect(answered).toBe(false);

  expect(inHome(await asking)).toEqual(['.local/bin', nodes[1], nodes[2], nodes[0]]);
  await expect.poll(() => isRunning(sleeper()), { timeout: 20_000 }).toBe(false);
});

test('L2: USER is filled in, and the proxy and PATH come from the rc file, banner or not', async () => {
  const start = fromDock(`printf 'PATH=/banner'; read -r answer
    export https_proxy=http://proxy.example.com:8080 PATH="$HOME/tools:.:node_modules/.bin::$PATH"
    export NOTE=$'one\\nHOME=/elsewhere'`);
  const environment = await loginEnvironment(start);
  expect(environment).toMatchObject({
    USER: userInfo().username,
    HOME: start.HOME,
    https_proxy: 'http://proxy.example.com:8080',
  });
  expect(environment.PATH.split(':')[0]).toBe(`${start.HOME}/tools`);
  expect(environment.PATH.split(':').filter((folder) => !folder.startsWith('/'))).toEqual([]);
});

test('M1: keys and model addresses stay behind, from the shell and from the app’s own start', async () => {
  const start = fromDock('export ANTHROPIC_API_KEY=stray OPENAI_BASE_URL=stray NODE_OPTIONS=stray TZ=UTC');
  const environment = await loginEnvironment({ ...start, OPENAI_API_KEY: 'stray', LOOPX_VAULT_KEY: 'stray' });
  expect(environment.TZ).toBe('UTC');
  expect(Object.values(environment)).not.toContain('stray');
});

test.each([
  ['is missing', { SHELL: '/no/such/shell' }, ''],
  ['exits in its rc file', {}, 'exit 1'],
  ['prints without end', {}, 'yes'],
])('a shell that %s still gives a PATH', async (_, change, rc) => {
  const environment = await loginEnvironment({ ...fromDock(rc, ['.volta/bin']), ...change });
  expect(inHome(environment)).toEqual(['.volta/bin']);
  expect(environment.PATH.split(':')).toContain('/usr/bin');
});
