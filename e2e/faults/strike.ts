import assert from 'node:assert/strict';
import type { Snapshot } from './ledger.ts';
import type { Case } from './matrix.ts';
import type { Moment } from './moment.ts';
import { POINTS, type Point } from './points.ts';
import { expectGone, familyOf, processes } from './processes.ts';
import type { Stage } from './stage.ts';

const TURN_JOBS = ['run', 'bot.answer'];

/** Whether this is the moment that the case waits for. */
export async function isDue(
  { point: name, write }: Case,
  moment: Moment,
  main: number,
  ledger: () => Snapshot,
): Promise<boolean> {
  const point: Point = POINTS[name];
  if (moment.at !== point.at) return false;
  if ('write' in moment) return moment.write === write?.name;
  if (!('message' in moment)) return true;
  if (moment.message !== point.message || (write && moment.kind !== write.kind)) return false;
  // Other jobs, such as a look at the agent, start processes too.
  if (![...jobsAt(point), 'effects.perform'].includes(moment.job)) return false;
  if (point.body && !point.body.safeParse(moment.body).success) return false;
  if (point.isSecondLook) return ledger().effects.some(({ absentAt }) => absentAt);
  const { beside } = point;
  return !beside || familyOf(main, await processes()).some(({ command }) => beside.test(command));
}

/** Kills the victim, sees that all that it started goes too, and starts the app again if that was main. */
export async function strike(stage: Stage, one: Case, ledger: Snapshot): Promise<void> {
  const { journal }: Point = POINTS[one.point];
  const effect = ledger.effects.find(({ effect: { kind } }) => kind === one.write?.kind);
  if (journal) assert.equal(effect?.status, journal, `The journal is not ${journal} at ${one.name}.`);

  const pid = pidOf(stage, one);
  const family = new Set(familyOf(pid ?? Number.NaN, await processes()).map((member) => member.pid));
  assert.ok(pid && family.has(pid), `There is no ${one.victim} at ${one.name}.`);
  process.kill(pid, 'SIGKILL');
  await expectGone((all) => all.filter((member) => family.has(member.pid)));
  if (one.victim === 'main') stage.start();
}

/** Whether what was held at this moment has a living process at both ends. */
export function survives({ victim, point }: Case, moment: Moment): boolean {
  if (victim === 'agent') return moment.at !== 'model';
  return victim === 'worker' && 'job' in moment && !jobsAt(POINTS[point]).includes(moment.job);
}

function pidOf({ tap, main }: Stage, { victim, point }: Case): number | undefined {
  if (victim === 'main') return main();
  const jobs = victim === 'agent' ? TURN_JOBS : jobsAt(POINTS[point]);
  const worker = tap.workers().findLast(({ job }) => jobs.includes(job));
  return victim === 'agent' ? [...(worker?.groups ?? [])].at(-1) : worker?.pid;
}

function jobsAt({ job }: Point): string[] {
  return job === 'turn' ? TURN_JOBS : [job];
}
