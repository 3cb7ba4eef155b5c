// The share of one core that all of Loop X's processes take in the menu bar, with ten loops and none due.
// Half a minute after its start, any Electron app collects its garbage once. The watch begins after that.
// It is too short to hold the scheduler's own look, which comes every five minutes.
import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '../../../core/basics.ts';
import { LOOP_X, withLaunched } from '../beside/launch.ts';
import { withOwner } from '../beside/owner.ts';
import { processorTimes, timeSpent } from '../beside/processes.ts';
import type { Measure } from '../measure.ts';

const SETTLING = 40 * SECOND;
const WATCH = 25 * SECOND;

export const measure: Measure = () =>
  withOwner((owner) =>
    withLaunched(owner.scratch, LOOP_X, ['--hidden'], async ({ pid }) => {
      await owner.started();
      await sleep(SETTLING);
      const before = processorTimes(pid);
      await sleep(WATCH);
      const value = (100 * timeSpent(before, processorTimes(pid))) / WATCH;
      return [{ name: 'Idle CPU (% of one core)', value, goal: 0.1 }];
    }),
  );
