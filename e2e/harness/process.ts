import { spawn } from 'node:child_process';
import { electronBinary } from '../../scripts/electron.ts';
import { api } from './api.ts';
import { chromiumSwitches, ROOT, WITH_PROBE } from './programs.ts';
import type { Scratch } from './scratch.ts';
import { waitFor } from './wait.ts';

export interface AppProcess {
  readonly pid: number | undefined;
  /** Its exit status, or the signal that ended it. */
  readonly ended: Promise<number | string>;
  stderr(): string;
  kill(signal: NodeJS.Signals): void;
}

export interface SpawnOptions {
  /** The default is `--hidden`. */
  readonly args?: readonly string[];
  /** Added to the scratch environment. There is no display unless it is named here. */
  readonly env?: Readonly<Record<string, string>>;
  /** Has an error dialog print to standard error, where it would wait for a click. */
  readonly probe?: boolean;
  /** A script for Electron to load before the app. */
  readonly preload?: string;
}

/** Starts the app as a person or a service would, with no debugger attached. */
export function spawnApp(
  scratch: Scratch,
  { args = ['--hidden'], env, probe, preload }: SpawnOptions = {},
): AppProcess {
  const variables = { ...scratch.env, ...env };
  const switches = [
    ...(probe ? WITH_PROBE : []),
    ...(preload ? ['-r', preload] : []),
    ...chromiumSwitches(variables),
  ];
  const child = spawn(electronBinary(), [...switches, ROOT, ...args], {
    cwd: scratch.home,
    env: variables,
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  let stderr = '';
  child.stderr.setEncoding('utf8').on('data', (text: string) => (stderr += text));
  const ended = new Promise<number | string>((resolve) => {
    child.on('error', ({ message }) => resolve(message));
    child.on('close', (code, signal) => resolve(code ?? String(signal)));
  });
  scratch.defer(() => child.kill('SIGKILL'));
  return { pid: child.pid, ended, stderr: () => stderr, kill: (signal) => void child.kill(signal) };
}

/** Like `spawnApp`, and waits until the API answers. */
export async function startApp(scratch: Scratch, options?: SpawnOptions): Promise<AppProcess> {
  const app = spawnApp(scratch, options);
  let hasEnded = false;
  void app.ended.then(() => (hasEnded = true));
  await waitFor('the app to start', async () => hasEnded || api(scratch)('status', {}));
  if (hasEnded) throw new Error(`The app ended with ${await app.ended} as it started.\n${app.stderr()}`);
  return app;
}
