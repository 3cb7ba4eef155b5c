// The PSS of all of Loop X's processes with ten loops and no window, over that of an empty tray app in
// the same state. The two take turns, since side by side they would share Electron's pages. Each is read
// after the same rest, and the benchmark forces no collection. The window stays open until it can be used.
// One run in ten has new entries, which go to the real Claude Code and on to a webhook.
import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '../../../core/basics.ts';
import { ratio } from '../beside/compare.ts';
import { EMPTY_APP, LOOP_X, withLaunched, type Launched, type Subject } from '../beside/launch.ts';
import { LOOPS, withOwner, type Owner } from '../beside/owner.ts';
import { memoryOf } from '../beside/processes.ts';
import type { Measure } from '../measure.ts';

const ROUNDS = 2;
const RUNS = 100;
const REST = 7 * SECOND;
const GOAL = 1.15;

export const measure: Measure = () =>
  withOwner(async (owner) => {
    const empty: Weights[] = [];
    const fresh: Weights[] = [];
    // The first program on a display loads the graphics driver, to list what later ones can look up.
    await withLaunched(owner.scratch, EMPTY_APP, ['--hidden'], async () => undefined);
    for (let round = 0; round < ROUNDS; round++) {
      empty.push(await weigh(owner, EMPTY_APP));
      fresh.push(await weigh(owner, LOOP_X));
    }
    const used = [await weigh(owner, LOOP_X, () => runMany(owner))];

    const figure = (when: string, state: keyof Weights, loopX: Weights[]) =>
      ratio(
        `Memory in the menu bar, ${when} (× an empty tray app)`,
        { loopX: loopX.map((each) => each[state]), empty: empty.map((each) => each[state]) },
        'MB',
        GOAL,
      );
    return [
      figure('before any window', 'before', fresh),
      figure(`before any window, after ${RUNS} runs`, 'before', used),
      figure('after a window was closed', 'after', fresh),
      figure(`after a window was closed, after ${RUNS} runs`, 'after', used),
    ];
  });

/** Before any window, and after one. */
interface Weights {
  readonly before: number;
  readonly after: number;
}

function weigh({ scratch }: Owner, subject: Subject, work?: () => Promise<void>): Promise<Weights> {
  return withLaunched(scratch, subject, ['--hidden'], async (app) => {
    await work?.();
    const before = await atRest(app);
    app.nudge();
    await app.said('usable');
    app.nudge();
    await app.said('closed');
    return { before, after: await atRest(app) };
  });
}

async function atRest({ pid }: Launched): Promise<number> {
  await sleep(REST);
  return memoryOf(pid);
}

async function runMany(owner: Owner): Promise<void> {
  await owner.started();
  // A loop's first run finds its whole feed new.
  for (let done = 0; done < RUNS; done += LOOPS.length) for (const loop of LOOPS) await owner.run(loop);
}
