import { randomInt } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { MINUTE } from '../../core/basics.ts';
import { hasEnded } from '../../core/runs.ts';
import { waitFor } from '../harness/index.ts';
import { readLedger, type Snapshot } from './ledger.ts';
import type { Case, Trial } from './matrix.ts';
import type { Moment } from './moment.ts';
import { processes } from './processes.ts';
import { BYSTANDER, type Stage } from './stage.ts';
import { isDue, strike, survives } from './strike.ts';
import { expectNothingLeft, expectWrittenOnce } from './verdict.ts';

/** With no message and no request for this long, the app is stuck. */
const LONGEST_SILENCE = 3 * MINUTE;

/** Gives the app a new item, deals the trial's blows, and throws unless it comes out whole. */
export async function runTrial(stage: Stage, { cases }: Trial): Promise<void> {
  const { tap, scratch } = stage;
  tap.setClock(Date.now());
  const subject = await stage.next();
  const earlier = new Set(readLedger(scratch.dataFolder).runs.map(({ id }) => id));
  const ledger = () => readLedger(scratch.dataFolder, earlier);
  const left = [...cases];
  let blows = Promise.resolve();
  let isStriking = false;
  let heardAt = Date.now();

  async function watch(moment: Moment): Promise<boolean> {
    heardAt = Date.now();
    const [due] = left;
    if (!due || !(await isDue(due, moment, stage.main(), ledger)) || left[0] !== due) return true;
    left.shift();
    blows = blows.then(async () => {
      isStriking = true;
      await strike(stage, due, ledger());
      isStriking = false;
    });
    return blows.then(
      () => survives(due, moment),
      () => true,
    );
  }

  function interrupt() {
    if (left[0]?.point !== 'command-running') return undefined;
    const command = `sleep ${randomInt(1e8, 1e9)}`;
    const isRunning = async () => (await processes()).some((one) => one.command === command);
    // If it never runs, the trial fails for the point that it did not reach.
    waitFor('the command', isRunning, LONGEST_SILENCE).then(
      () => watch({ at: 'command' }),
      () => undefined,
    );
    return { run: `trap '' TERM; ${command}` };
  }

  /** Waits until all is done. Whenever the app only waits for a time, main's clock is moved there. */
  async function settle(): Promise<void> {
    for (;;) {
      await sleep(100);
      await blows;
      if (Date.now() - heardAt > LONGEST_SILENCE) throw new Error(describeStall(left, ledger()));
      if (isStriking || tap.workers().some(({ job }) => job !== 'chat.listen')) continue;
      await stage.answers();
      const { runs, openBatches } = ledger();
      const open = runs.filter(({ status }) => !hasEnded(status));
      const times = [...open.map((run) => run.waitingUntil), ...openBatches.map((batch) => batch.nextTryAt)];
      if (runs.length > 0 && times.length === 0) return;
      const soonest = Math.min(...times.map((time) => (time ? Date.parse(time) : 0)));
      if (soonest > tap.now() && soonest < Infinity) tap.setClock(soonest);
    }
  }

  stage.applied.length = 0;
  stage.director = { watch, interrupt };
  try {
    // Main may be killed before it answers.
    await subject.start().catch((error: unknown) => left.length < cases.length || Promise.reject(error));
    await settle();
    if (left.length > 0) throw new Error(describeStall(left, ledger()));
    // An item whose agent crashed has failed, and comes back with the next slot.
    if (cases.at(-1)?.victim === 'agent') await subject.again?.().then(settle);
    const modelCalls = stage.modelCalls();
    await subject.again?.().then(settle);
    expectWrittenOnce(stage, cases, ledger(), await subject.shown());
    await expectNothingLeft(stage, cases, ledger(), stage.modelCalls() - modelCalls);
  } finally {
    stage.director = BYSTANDER;
  }
}

function describeStall([next]: readonly Case[], { runs, items, effects }: Snapshot): string {
  return [
    next ? `The app never came to ${next.name}.` : 'The app never finished.',
    ...runs.map(({ status, reason }) => `Run ${status}: ${reason}`),
    ...items.map(({ outcome, summary }) => `Item ${outcome}: ${summary}`),
    ...effects.map(({ effect, status, problem }) => `${effect.kind} ${status}: ${problem?.message ?? ''}`),
  ].join('\n');
}
