// Starts Loop X or the empty app: the same Electron, switches, environment and observer for both.
import { spawn } from 'node:child_process';
import { on, once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { MINUTE } from '../../../core/basics.ts';
import { electronBinary } from '../../../scripts/electron.ts';
import { ROOT, waitFor, type Scratch } from '../../harness/index.ts';
import { chromiumSwitches, displayVariables } from '../../harness/programs.ts';
import { livingIn } from './processes.ts';

export interface Subject {
  readonly path: string;
  /** What the page holds once it can be used. */
  readonly usableWhen: string;
}

export const EMPTY_APP: Subject = { path: join(import.meta.dirname, 'empty-app.cjs'), usableWhen: 'p' };
export const LOOP_X: Subject = {
  path: ROOT,
  usableWhen: 'main:has([aria-label="Up next"] .panel) [aria-label="Since yesterday"] :is(.panel, .calm)',
};

export interface Launched {
  /** It leads the group of all the app's processes. */
  readonly pid: number;
  /** Waits for the next line that starts with this word, and gives the rest of it. */
  said(word: string): Promise<string>;
  /** Closes the window, or with none, activates the app. */
  nudge(): void;
}

/** The app is gone when this returns, so that it shares no memory or processor with the next. */
export async function withLaunched<Result>(
  scratch: Scratch,
  { path, usableWhen }: Subject,
  args: readonly string[],
  use: (app: Launched) => Promise<Result>,
): Promise<Result> {
  const env = { ...scratch.env, ...displayVariables(), USABLE_WHEN: usableWhen };
  const switches = ['-r', join(import.meta.dirname, 'observer.cjs'), ...chromiumSwitches(env)];
  const child = spawn(electronBinary(), [...switches, path, ...args], {
    cwd: scratch.home,
    env,
    detached: true,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const { pid } = child;
  if (pid === undefined) throw (await once(child, 'error'))[0];
  const lines = on(createInterface(child.stdout), 'line', { close: ['close'] });
  const end = (): void => void child.kill('SIGTERM');
  process.once('exit', end);

  async function said(word: string): Promise<string> {
    const patience = setTimeout(end, MINUTE);
    try {
      for (let next = await lines.next(); !next.done; next = await lines.next()) {
        const [first, rest = ''] = String(next.value).split(' ');
        if (first === word) return rest;
      }
      throw new Error(`${path} never said “${word}”.`);
    } finally {
      clearTimeout(patience);
    }
  }

  try {
    await said('ready');
    return await use({ pid, said, nudge: () => void child.kill('SIGWINCH') });
  } finally {
    process.off('exit', end);
    end();
    await waitFor('the app to end', () => livingIn(pid).length === 0);
  }
}
