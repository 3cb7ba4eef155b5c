import { closeSync, openSync, writeSync } from 'node:fs';

export function scribble(path: string, offset = 0, length = 4096) {
  const file = openSync(path, 'r+');
  writeSync(file, Buffer.alloc(length, 0xa5), 0, length, offset);
  closeSync(file);
}

/** Overwrites a table's first page on disk, under the running engine. */
export function damageTable(db, table: string) {
  db.pragma('wal_checkpoint(TRUNCATE)');
  const page = db.prepare('SELECT rootpage FROM sqlite_schema WHERE name = ?').pluck().get(table);
  scribble(db.name, (page - 1) * db.pragma('page_size', { simple: true }));
  db.pragma('shrink_memory');
}

/** SQLite may add no page, and every write to these tables needs some. Returns what gives it room again. */
export function fillUp(db, tables: string[]) {
  db.exec('CREATE TABLE IF NOT EXISTS ballast (bytes)');
  for (const table of tables)
    for (const verb of ['INSERT', 'UPDATE'])
      db.exec(`CREATE TEMP TRIGGER IF NOT EXISTS heavy_${table}_${verb} BEFORE ${verb} ON ${table}
        BEGIN INSERT INTO ballast VALUES (zeroblob(2000000)); END`);
  db.pragma(`max_page_count = ${db.pragma('page_count', { simple: true })}`);
  return () => db.pragma('max_page_count = 1000000');
}
