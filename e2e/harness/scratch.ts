import { spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { rmSync } from 'node:fs';
import { mkdir, mkdtemp, realpath, symlink, writeFile } from 'node:fs/promises';
import { userInfo } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { MAIN_AGENTS } from '../../core/agents.ts';
import { api } from './api.ts';
import { inherited, ROOT } from './programs.ts';
import { waitFor } from './wait.ts';

/** A made-up person's machine: a home, a data folder and an environment that owe nothing to this one. */
export interface Scratch {
  /** For anything else that a test makes. It holds the home. */
  readonly folder: string;
  readonly home: string;
  /** `LOOPX_HOME`. Loop X makes it on its first start. */
  readonly dataFolder: string;
  /** All that a program started here gets. Change it before starting one. */
  readonly env: Record<string, string>;
  /** Registers something to do at clean-up. The last one added runs first. */
  defer(action: () => unknown): void;
  /** Quits the app, whoever started it, and waits until its process has gone. */
  quitApp(): Promise<void>;
  /** Quits the app, runs what was deferred, and deletes everything. */
  cleanUp(): Promise<void>;
}

export async function createScratch(): Promise<Scratch> {
  // Not the system's temporary folder, whose path on a Mac is too long for the sockets made below it.
  const folder = await realpath(await mkdtemp('/tmp/loopx-scratch-'));
  const home = join(folder, 'home');
  const temporary = join(folder, 'tmp');
  const dataFolder = join(home, '.loop-engineering');
  const agents = join(folder, 'agents');
  await Promise.all([mkdir(home), mkdir(temporary), mkdir(agents)]);
  // The other CLIs take seconds to look at, so a test that wants one gives its path.
  for (const name of MAIN_AGENTS) await symlink(join(ROOT, 'node_modules', '.bin', name), join(agents, name));

  const path = [agents, dirname(process.execPath), '/usr/bin', '/bin'];
  const env = {
    ...inherited('ELECTRON_OVERRIDE_DIST_PATH'),
    HOME: home,
    LOOPX_HOME: dataFolder,
    LOOPX_VAULT_KEY: randomBytes(32).toString('hex'),
    PATH: path.join(delimiter),
    SHELL: '/bin/sh',
    TMPDIR: temporary,
    USER: userInfo().username,
    LANG: 'en_US.UTF-8',
    // Names no bus, so that nothing reaches this machine's keyring or notifications.
    DBUS_SESSION_BUS_ADDRESS: 'disabled:',
  };
  // A login shell resets PATH, which would find this machine's own agent CLIs before the checkout's.
  await writeFile(join(home, '.profile'), `export PATH='${env.PATH.replaceAll("'", `'\\''`)}'\n`);

  const deferred: (() => unknown)[] = [];
  const scratch: Scratch = {
    folder,
    home,
    dataFolder,
    env,
    defer: (action) => void deferred.unshift(action),
    quitApp: () => quitApp(scratch),
    async cleanUp() {
      const remove = () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
      await doAll([scratch.quitApp, ...deferred.splice(0), remove]);
    },
  };
  return scratch;
}

/** One step that fails must not leave the later ones' processes running. The first failure is thrown. */
async function doAll(steps: readonly (() => unknown)[]): Promise<void> {
  const failures: unknown[] = [];
  for (const step of steps)
    await Promise.resolve()
      .then(step)
      .catch((error: unknown) => failures.push(error));
  if (failures.length > 0) throw failures[0];
}

async function quitApp(scratch: Scratch): Promise<void> {
  const status = await api(scratch)('status', {}).catch(() => undefined);
  if (!status) return;
  // An app that is quitting already may close the socket before it answers.
  await api(scratch)('app.quit', {}).catch(() => undefined);
  try {
    await waitFor('the app to quit', () => !isRunning(status.pid), 30_000);
  } catch (error) {
    process.kill(status.pid, 'SIGKILL');
    throw error;
  }
}

/** A process that has ended but was never collected, as in a container with no init, does not count. */
export function isRunning(pid: number): boolean {
  const state = spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).stdout.trim();
  return state !== '' && !state.startsWith('Z');
}
