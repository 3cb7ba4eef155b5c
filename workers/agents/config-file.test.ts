import { mkdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { toProblem } from '../../core/problem.ts';
import { scratchContext } from '../process/testing/scratch.ts';
import { lendLogin } from '../sessions/lend-login.ts';
import { accountConfig } from './codex/config.ts';
import { DRIVERS } from './drivers.ts';

const LIMIT = 2_000_000;
const LOGIN = JSON.stringify({ anthropic: { type: 'oauth' } });

/** A CLI that is never started, and the place of one of its files in a scratch home. */
function cliWith(name, file) {
  const { home } = scratchContext();
  const path = join(home, file);
  mkdirSync(dirname(path), { recursive: true });
  const cli = { driver: DRIVERS[name], env: { HOME: home }, ownerEnv: {} };
  return { home, path, read: () => (name === 'codex' ? accountConfig(cli) : cli.driver.login(cli)) };
}

test.each([
  [
    'codex',
    '.codex/config.toml',
    'cli_auth_credentials_store = "file"',
    { cli_auth_credentials_store: 'file' },
  ],
  ['pi', '.pi/agent/auth.json', LOGIN, 'subscription'],
  ['pi', '.pi/agent/settings.json', '{}', 'none'],
  ['opencode', '.local/share/opencode/auth.json', LOGIN, 'subscription'],
])('%s: %s is read up to the limit, and refused by name past it', async (name, file, text, result) => {
  const { path, read } = cliWith(name, file);
  writeFileSync(path, text.padEnd(LIMIT, '\n'));
  expect(await read()).toEqual(result);
  writeFileSync(path, text.padEnd(LIMIT + 1, '\n'));
  expect(await read().catch(toProblem)).toMatchObject({ message: `${path} is over 2 MB.`, agent: name });
});

test('a login that grew past the limit in a private home does not replace the owner’s', async () => {
  const { home, path } = cliWith('pi', 'own/auth.json');
  const link = join(home, 'lent/auth.json');
  writeFileSync(path, LOGIN);
  utimesSync(path, 0, 0);
  let giveBack;
  await lendLogin({ defer: (action) => (giveBack = action) }, path, link);
  rmSync(link);
  writeFileSync(link, ' '.repeat(LIMIT + 1));
  await giveBack();
  expect(readFileSync(path, 'utf8').length).toBe(LOGIN.length);
});
