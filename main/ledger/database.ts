import { chmodSync, mkdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import Sqlite, { type Database } from 'better-sqlite3';
import { t } from '../../core/i18n/index.ts';
import { fail, ProblemError, toProblem } from '../../core/problem.ts';
import { storageProblem, tooNew } from './trouble.ts';

/** Opens the file and brings it up to date. A file that cannot be used is left exactly as it is. */
export function openDatabase(path: string, migrations: readonly string[]): Database {
  let db: Database | undefined;
  try {
    db = new Sqlite(path);
    const version = Number(db.pragma('user_version', { simple: true }));
    if (version > migrations.length) throw new ProblemError(tooNew(path));
    chmodSync(path, 0o600);
    db.pragma('journal_mode = WAL');
    db.pragma('synchronous = NORMAL');
    // On macOS an ordinary flush stops at the drive's cache, which a power cut empties.
    db.pragma('fullfsync = ON');
    db.pragma('foreign_keys = ON');
    migrate(db, version, migrations);
    return db;
  } catch (error) {
    db?.close();
    if (error instanceof ProblemError) throw error;
    const problem = storageProblem(error, path);
    if (problem) throw new ProblemError(problem);
    return fail(
      'storage',
      t('{{path}} cannot be opened: {{cause}}', { path, cause: toProblem(error).message }),
      {
        fix: t('Check that the disk has room. If the file is damaged, restore it from a backup.'),
      },
    );
  }
}

function migrate(db: Database, from: number, migrations: readonly string[]): void {
  for (const [version, sql] of migrations.entries()) {
    if (version < from) continue;
    if (from > 0) backUp(db, version);
    db.transaction(() => {
      db.exec(sql);
      db.pragma(`user_version = ${version + 1}`);
    })();
  }
}

function backUp(db: Database, version: number): void {
  const path = join(dirname(db.name), 'backups', `ledger-v${version}.db`);
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  rmSync(path, { force: true });
  db.prepare('VACUUM INTO ?').run(path);
  chmodSync(path, 0o600);
}
