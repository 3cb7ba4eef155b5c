// Installs whatever a command needs, then runs it. This file and `setup/` are plain JavaScript
// with no packages, because they run first, on whichever Node the machine has.
//
//   node scripts/setup.js [--app] [--built] [--display] [--tests] -- COMMAND [ARG...]
//     --app      Electron, its libraries and the sandbox's tools
//     --built    a current build
//     --display  a virtual display
//     --tests    that, and the servers that tests start
import { spawn } from 'node:child_process';
import { constants } from 'node:os';
import { APP_PACKAGES, DISPLAY_PACKAGES, ensureSystemPackages, TEST_PACKAGES } from './setup/debian.js';
import { ensureElectron } from './setup/electron.js';
import { ensureGitea } from './setup/gitea.js';
import { withSetupLock } from './setup/lock.js';
import { ensureNode, ensurePackages } from './setup/node.js';
import { run, say, SetupError } from './setup/shell.js';

const separator = process.argv.indexOf('--');
const flags = process.argv.slice(2, separator);
const [command = '', ...args] = process.argv.slice(separator + 1);

function install() {
  ensureNode();
  ensurePackages();
  if (!flags.includes('--app')) return;
  ensureSystemPackages([
    ...APP_PACKAGES,
    ...(flags.includes('--display') ? DISPLAY_PACKAGES : []),
    ...(flags.includes('--tests') ? TEST_PACKAGES : []),
  ]);
  ensureElectron();
  if (flags.includes('--tests')) ensureGitea();
}

try {
  await withSetupLock(install);
  if (flags.includes('--built')) run('node', ['scripts/build.ts', '--if-stale']);
} catch (error) {
  if (!(error instanceof SetupError)) throw error;
  say(error.message);
  process.exit(1);
}

const child = spawn(command, args, { stdio: 'inherit' });
for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM'])) {
  process.on(signal, () => child.kill(signal));
}
child.on('error', ({ message }) => {
  say(`${command} could not be started: ${message}.`);
  process.exit(1);
});
child.on('exit', (code, signal) => process.exit(code ?? 128 + (signal ? constants.signals[signal] : 0)));
