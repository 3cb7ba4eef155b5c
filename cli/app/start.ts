import type { ChildProcess, SpawnOptions } from 'node:child_process';
import { closeSync, mkdirSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { statfs } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { MINUTE, SECOND } from '../../core/basics.ts';
import { diskFull, isFull } from '../../core/disk.ts';
import { fail, ProblemError, toProblem } from '../../core/problem.ts';
import { connectToApp, dataFolderIn, type Connection } from './connect.ts';

/** Spawns the app's binary with its own arguments, then `flags`, and exactly these options. */
export type StartApp = (flags: readonly string[], options: SpawnOptions) => ChildProcess;

interface Launch {
  /** Set once the process has gone. It leaves without a failure when another copy holds the lock. */
  end?: { readonly at: number; readonly failure?: string };
}

const FAILED = 'Loop X could not start.';
const PATIENCE = 2 * MINUTE;
const RELAUNCH_AFTER = 3 * SECOND;
const CHROMIUM_CHATTER = /^\[[\d:/.]+:(?:INFO|WARNING|ERROR):/;

export async function connectOrStart(env: NodeJS.ProcessEnv, startApp: StartApp): Promise<Connection> {
  const running = await connectToApp(env);
  if (running) return running;

  const folder = dataFolderIn(env);
  // The app could not even write down why it does not start.
  if (await statfs(folder).then(isFull, () => false)) throw new ProblemError(diskFull(folder));
  const log = join(folder, 'logs', 'launch.log');
  let launch = launchApp(env, startApp, log);
  for (const deadline = Date.now() + PATIENCE; Date.now() < deadline; await delay(50)) {
    const { end } = launch;
    const connection = await connectToApp(env);
    if (connection) return connection;
    if (end?.failure) {
      const cause = lastWords(log).replace(FAILED, '').trim() || end.failure;
      fail('unavailable', `${FAILED} ${cause}`, { fix: `All that it printed is in ${log}.` });
    }
    // The copy with the lock is either about to answer, or was on its way out.
    if (end && Date.now() - end.at > RELAUNCH_AFTER) launch = launchApp(env, startApp, log);
  }
  return fail('timeout', 'Loop X did not answer within two minutes of starting.', {
    fix: `Look for a prompt that it is waiting on, and see ${log}.`,
  });
}

export function launchFlags(platform: string, uid: number | undefined, env: NodeJS.ProcessEnv): string[] {
  const hasNoDisplay = platform === 'linux' && !env.DISPLAY && !env.WAYLAND_DISPLAY;
  return [
    '--hidden',
    ...(hasNoDisplay ? ['--ozone-platform=headless'] : []),
    // Chromium refuses to start as root with its sandbox on.
    ...(uid === 0 ? ['--no-sandbox'] : []),
  ];
}

function launchApp(env: NodeJS.ProcessEnv, startApp: StartApp, log: string): Launch {
  // Editors built on Electron set this in their terminals. It would start the app as plain Node.
  const { ELECTRON_RUN_AS_NODE: _, ...appEnv } = env;
  if (env.LOOPX_HOME) appEnv.LOOPX_HOME = dataFolderIn(env);
  // A file, because the app outlives this command and a pipe would break under it.
  const output = openLog(log);
  const launch: Launch = {};
  try {
    startApp(launchFlags(process.platform, process.getuid?.(), env), {
      cwd: '/',
      env: appEnv,
      detached: true,
      stdio: ['ignore', output, output],
    })
      .on('error', ({ message }) => (launch.end = { at: Date.now(), failure: message }))
      .on('exit', (code, signal) => {
        const failure = code === 0 ? undefined : `It ended with ${signal ?? `status ${code}`}.`;
        launch.end = { at: Date.now(), failure };
      })
      .unref();
  } finally {
    closeSync(output);
  }
  return launch;
}

function openLog(log: string): number {
  try {
    mkdirSync(dirname(log), { recursive: true, mode: 0o700 });
    writeFileSync(log, '', { mode: 0o600 });
    return openSync(log, 'a');
  } catch (error) {
    return fail('forbidden', `The data folder cannot be written to: ${toProblem(error).message}.`, {
      fix: 'Check its permissions, or set LOOPX_HOME to a folder of yours.',
    });
  }
}

function lastWords(log: string): string {
  const lines = readFileSync(log, 'utf8').split('\n');
  const said = new Set(lines.filter((line) => line.trim() && !CHROMIUM_CHATTER.test(line)));
  return [...said].slice(-8).join('\n').slice(-2000);
}
