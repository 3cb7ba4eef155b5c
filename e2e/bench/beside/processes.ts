import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';

const IS_LINUX = process.platform === 'linux';

const ps = (...args: string[]): string => execFileSync('ps', args, { encoding: 'utf8' });
const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

/** The processes of a group, apart from those that have ended and wait to be collected. */
export function livingIn(group: number): number[] {
  return ps('-A', '-o', 'pid=', '-o', 'pgid=', '-o', 'stat=')
    .split('\n')
    .map((line) => line.trim().split(/\s+/))
    .filter(([, pgid, state]) => Number(pgid) === group && !state?.startsWith('Z'))
    .map(([pid]) => Number(pid));
}

/** In MB. PSS counts a shared page once. macOS has no such figure, so there it is the resident size. */
export function memoryOf(group: number): number {
  const kilobytes = (pid: number): number =>
    IS_LINUX
      ? Number(/^Pss: +(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))?.[1])
      : Number(ps('-o', 'rss=', '-p', `${pid}`));
  return sum(livingIn(group).map(kilobytes)) / 1024;
}

/** The milliseconds that each thread has run, or on macOS each process. */
export function processorTimes(group: number): Map<string, number> {
  return new Map(livingIn(group).flatMap(IS_LINUX ? threadTimes : processTime));
}

/** Thread by thread, since one that ended in between would otherwise take its whole life off the sum. */
export function timeSpent(before: ReadonlyMap<string, number>, after: ReadonlyMap<string, number>): number {
  return sum([...after].map(([id, time]) => time - (before.get(id) ?? 0)));
}

function threadTimes(pid: number): [string, number][] {
  return readdirSync(`/proc/${pid}/task`).map((thread) => [
    thread,
    Number.parseInt(readFileSync(`/proc/${pid}/task/${thread}/schedstat`, 'utf8')) / 1e6,
  ]);
}

function processTime(pid: number): [string, number][] {
  const parts = ps('-o', 'time=', '-p', `${pid}`).split(':').map(Number);
  return [[`${pid}`, parts.reduce((seconds, part) => seconds * 60 + part) * 1000]];
}
