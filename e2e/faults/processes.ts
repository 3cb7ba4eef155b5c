import { execFile } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { SECOND } from '../../core/basics.ts';

export interface Process {
  readonly pid: number;
  readonly parent: number;
  readonly command: string;
}

/** The guard gives two seconds of grace. The rest is for a busy machine. */
const DYING_TIME = 45 * SECOND;

/** All that live. One that has ended and was never collected does not. */
export async function processes(): Promise<Process[]> {
  const columns = ['pid', 'ppid', 'stat', 'args'].flatMap((column) => ['-o', `${column}=`]);
  const { stdout } = await promisify(execFile)('ps', ['-A', '-ww', ...columns], { maxBuffer: Infinity });
  return [...stdout.matchAll(/^ *(\d+) +(\d+) +[^Z\s]\S* +(.*)$/gm)].map(([, pid, parent, command = '']) => ({
    pid: Number(pid),
    parent: Number(parent),
    command,
  }));
}

/** The process and its descendants. */
export function familyOf(pid: number, all: readonly Process[]): Process[] {
  const children = all.filter(({ parent }) => parent === pid);
  return [...all.filter((one) => one.pid === pid), ...children.flatMap((child) => familyOf(child.pid, all))];
}

/** Waits until `find` finds none. Any that stay are named in the error, and ended. */
export async function expectGone(find: (all: Process[]) => Process[]): Promise<void> {
  const deadline = Date.now() + DYING_TIME;
  for (let pause = 30; ; pause *= 1.5) {
    const left = find(await processes());
    if (left.length === 0) return;
    if (Date.now() > deadline) {
      for (const { pid } of left) process.kill(pid, 'SIGKILL');
      throw new Error(`Orphans:\n${left.map(({ command }) => command.slice(0, 160)).join('\n')}`);
    }
    await sleep(Math.min(pause, SECOND));
  }
}
