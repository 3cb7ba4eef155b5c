// The real app, with 100,000 runs in its ledger, makes a backup as it does each day: it checks the ledger, copies it
// and checks the copy. Main's event loop is sampled every millisecond meanwhile.
import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '../../../core/basics.ts';
import { createScratch, launchApp } from '../../harness/index.ts';
import { giveHistory, LONG_HISTORY } from '../load/history.ts';
import type { Measure } from '../measure.ts';
import { longestStall, STALL_GOAL } from '../stall.ts';

export const measure: Measure = async () => {
  const scratch = await createScratch();
  try {
    await giveHistory(scratch, LONG_HISTORY);
    const app = await launchApp(scratch, { hidden: true });
    // Three seconds after its start, an idle main shrinks its heap, which is no part of a backup.
    await sleep(5 * SECOND);
    const value = await longestStall(app, () => app.api('backup.now', {}));
    return [{ name: 'Longest stall of main during a backup of 100,000 runs (ms)', value, goal: STALL_GOAL }];
  } finally {
    await scratch.cleanUp();
  }
};
