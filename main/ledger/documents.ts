import Sqlite, { type Database, type Statement } from 'better-sqlite3';
import type { z } from 'zod';

export type Parameter = string | number;

/** A table of JSON documents. `clause` is SQL written in this folder; values go in as parameters. */
export interface Documents<Row> {
  /** Adds the row, or replaces the one that has its unique key. */
  put(row: Row): Row;
  one(clause: string, ...parameters: Parameter[]): Row | undefined;
  all(clause: string, ...parameters: Parameter[]): Row[];
  count(clause: string, ...parameters: Parameter[]): number;
  remove(clause: string, ...parameters: Parameter[]): number;
}

export function documents<Row>(db: Database, table: string, schema: z.ZodType<Row>): Documents<Row> {
  const statements = new Map<string, Statement<Parameter[]>>();
  const prepared = (sql: string): Statement<Parameter[]> => {
    const statement = statements.get(sql) ?? db.prepare<Parameter[]>(sql);
    statements.set(sql, statement);
    return statement;
  };
  const select = (what: string, clause: string): Statement<Parameter[]> =>
    prepared(`SELECT ${what} FROM ${table} ${clause}`).pluck();
  const parse = (doc: unknown): Row => schema.parse(jsonOf(doc));

  return {
    put(row) {
      // Parsed on the way in too, so that no row is stored that could not be read back.
      const checked = schema.parse(row);
      prepared(`INSERT INTO ${table} (doc) VALUES (?) ON CONFLICT DO UPDATE SET doc = excluded.doc`).run(
        JSON.stringify(checked),
      );
      return checked;
    },
    one(clause, ...parameters) {
      const doc = select('doc', clause).get(...parameters);
      return doc === undefined ? undefined : parse(doc);
    },
    all: (clause, ...parameters) =>
      select('doc', clause)
        .all(...parameters)
        .map(parse),
    count: (clause, ...parameters) => Number(select('count(*)', clause).get(...parameters)),
    remove: (clause, ...parameters) => prepared(`DELETE FROM ${table} ${clause}`).run(...parameters).changes,
  };
}

/** SQLite has no checksums, so garbage inside a row shows only here. */
function jsonOf(doc: unknown): unknown {
  try {
    return JSON.parse(String(doc));
  } catch {
    throw new Sqlite.SqliteError('A row is not JSON.', 'SQLITE_CORRUPT');
  }
}

/** A small table whose rows are found by one column. */
export interface Keyed<Row> {
  put(row: Row): Row;
  get(key: Parameter): Row | undefined;
  all(): Row[];
  remove(key: Parameter): void;
}

export function keyed<Row>(db: Database, table: string, column: string, schema: z.ZodType<Row>): Keyed<Row> {
  const rows = documents(db, table, schema);
  return {
    put: rows.put,
    get: (key) => rows.one(`WHERE ${column} = ?`, key),
    all: () => rows.all('ORDER BY rowid'),
    remove: (key) => void rows.remove(`WHERE ${column} = ?`, key),
  };
}
