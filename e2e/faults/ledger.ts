import { join } from 'node:path';
import Sqlite, { type Database } from 'better-sqlite3';
import { batchesTable } from '../../main/ledger/batches.ts';
import { cardsTable } from '../../main/ledger/cards.ts';
import { chatWakesTable } from '../../main/ledger/chat-wakes.ts';
import { effectsTable } from '../../main/ledger/effects.ts';
import { goalsTable } from '../../main/ledger/goals.ts';
import { itemsTable } from '../../main/ledger/items.ts';
import { processesTable } from '../../main/ledger/processes.ts';
import { runsTable } from '../../main/ledger/runs.ts';

export type Snapshot = ReturnType<typeof snapshotOf>;

/** What is committed now. The file is closed again at once, so that no reader softens a crash. */
export function readLedger(dataFolder: string, earlierRuns: ReadonlySet<string> = new Set()): Snapshot {
  const db = new Sqlite(join(dataFolder, 'ledger.db'), { readonly: true });
  try {
    return db.transaction(() => snapshotOf(db, earlierRuns))();
  } finally {
    db.close();
  }
}

function snapshotOf(db: Database, earlierRuns: ReadonlySet<string>) {
  const runs = runsTable(db)
    .list({ limit: 500 })
    .filter(({ id }) => !earlierRuns.has(id));
  const batches = runs.flatMap(({ id }) => batchesTable(db).ofRun(id));
  return {
    runs,
    batches,
    items: runs.flatMap(({ id }) => itemsTable(db).of(id)),
    effects: batches.flatMap(({ id }) => effectsTable(db).of(id)),
    openBatches: batchesTable(db).inState('open'),
    cards: cardsTable(db).all(),
    groups: processesTable(db).all(),
    leases: goalsTable(db)
      .all()
      .flatMap(({ leases }) => leases),
    wakes: runs.flatMap(({ loop }) => chatWakesTable(db).inState(loop, 'due')),
  };
}
