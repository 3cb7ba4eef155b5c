import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { vi } from 'vitest';

/** Reads the ledger from outside, as a backup does. */
export function inLedger(laptop, read) {
  const db = new Sqlite(laptop.path('ledger.db'), { readonly: true });
  try {
    return read((sql) => db.prepare(sql).pluck().all());
  } finally {
    db.close();
  }
}

function bytesIn(path) {
  if (!existsSync(path)) return 0;
  const stats = statSync(path);
  return stats.isDirectory()
    ? readdirSync(path).reduce((sum, name) => sum + bytesIn(join(path, name)), 0)
    : stats.size;
}

/** All that could pile up. The heap is read only where a full collection can be asked for. */
export function readGauges(laptop) {
  const namesIn = (folder) => (existsSync(laptop.path(folder)) ? readdirSync(laptop.path(folder)) : []);
  const parts = ['ledger.db', 'ledger.db-wal', 'backups', 'logs', 'progress', 'worktrees', ''];
  // Spies keep every call's arguments.
  vi.clearAllMocks();
  globalThis.gc?.();
  return {
    heap: globalThis.gc && process.memoryUsage().heapUsed,
    bytes: Object.fromEntries(parts.map((name) => [name || 'all', bytesIn(laptop.path(name))])),
    rows: inLedger(laptop, (ask) =>
      Object.fromEntries(
        ask("SELECT name FROM sqlite_schema WHERE type = 'table'").map((table) => [
          table,
          ask(`SELECT count(*) FROM ${table}`)[0],
        ]),
      ),
    ),
    counts: {
      backups: namesIn('backups').length,
      logs: namesIn('logs').length,
      worktrees: namesIn('worktrees').length,
      descriptors: readdirSync('/dev/fd').length,
      handles: process.getActiveResourcesInfo().length,
      timers: laptop.clock.pending(),
      workers: laptop.workers.all().length,
    },
  };
}
