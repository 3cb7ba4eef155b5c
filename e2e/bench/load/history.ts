// Data folders with a history. 100,000 runs fill the 180 days that are kept, and 1,000 are the newest of the same.
import { rmSync } from 'node:fs';
import { cp, mkdtemp } from 'node:fs/promises';
import { DAY, instant } from '../../../core/basics.ts';
import { DEFAULT_PREFERENCES } from '../../../core/preferences.ts';
import { openLedger, type Ledger } from '../../../main/ledger/index.ts';
import { api, createScratch, startApp, type Scratch } from '../../harness/index.ts';
import { addPastRun, loopAt } from './past-run.ts';

export const SHORT_HISTORY = 1000;
export const LONG_HISTORY = 100_000;

const DAYS = DEFAULT_PREFERENCES.retentionDays - 1;
const made = new Map<number, Promise<string>>();

/** Gives a scratch home, before its app starts, a copy of a data folder that is made once. */
export async function giveHistory({ dataFolder }: Scratch, runs: number): Promise<void> {
  const original = made.get(runs) ?? makeHistory(runs);
  made.set(runs, original);
  await cp(await original, dataFolder, { recursive: true });
}

async function makeHistory(runs: number): Promise<string> {
  const folder = await mkdtemp('/tmp/loopx-history-');
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
  const scratch = await createScratch();
  try {
    // The day's backup is taken first, so that it falls inside no measure.
    await startApp(scratch);
    await api(scratch)('backup.now', {});
    await scratch.quitApp();
    await cp(scratch.dataFolder, folder, { recursive: true });
  } finally {
    await scratch.cleanUp();
  }
  const ledger = openLedger(folder);
  try {
    ledger.transaction(() => fill(ledger, runs));
  } finally {
    ledger.close();
  }
  return folder;
}

function fill(ledger: Ledger, runs: number): void {
  const now = Date.now();
  for (let age = runs - 1; age >= 0; age--)
    addPastRun(ledger, age, instant(Math.round(now - (age * DAYS * DAY) / LONG_HISTORY)));
  ledger.search.index(Infinity);

  // Daily totals are kept longer than runs, so both histories have them all.
  const loops = new Set(Array.from({ length: 100 }, (_, age) => loopAt(age)));
  const usage = { inputTokens: 30_000, outputTokens: 4000, costUsd: 0.25 };
  for (let day = 0; day < DAYS; day++) {
    const [date = ''] = instant(now - day * DAY).split('T');
    for (const loop of loops)
      ledger.days.update(date, loop, () => ({ runs: 55, outcomes: { briefed: 25 }, usage }));
  }
}
