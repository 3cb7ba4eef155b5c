import { once } from 'node:events';
import { closeSync, openSync, readSync } from 'node:fs';
import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import Sqlite from 'better-sqlite3';
import { z } from 'zod';
import { secretsTable, type SecretRow } from './secrets.ts';
import { isDamage, storageProblem } from './trouble.ts';

// Reads a ledger's file from outside, and never writes to it.

/** Text, so that it needs no entry of its own in the bundle. */
const THREAD = `
  const { parentPort, workerData: { library, path, sql, parameters, givesSql } } = require('node:worker_threads');
  let db, answer;
  try {
    db = new (require(library))(path, { readonly: true, fileMustExist: true });
    const statement = db.prepare(givesSql ? db.prepare(sql).pluck().get() : sql);
    answer = { value: statement.reader ? statement.pluck().get(parameters) : statement.run(parameters) };
  } catch ({ code, message }) {
    answer = { error: { code, message } };
  }
  db?.close();
  parentPort.postMessage(answer);`;

/** Gives the check for this file's own tables. To SQLite, garbage inside a row is sound, and so is an empty file. */
const WRITE_CHECK = `
  SELECT 'SELECT * FROM pragma_integrity_check WHERE ' || coalesce(group_concat(
    format('NOT EXISTS (SELECT 1 FROM "%w" WHERE NOT json_valid(doc))', name), ' AND '), 'false')
  FROM sqlite_schema WHERE type = 'table' AND sql LIKE '%doc TEXT%'`;

const Answer = z.object({
  value: z.unknown().optional(),
  error: z.object({ code: z.string().default(''), message: z.string() }).optional(),
});

/** SQLite blocks its thread, and these statements read the whole file, so each gets a thread of its own. */
async function inThread(
  path: string,
  query: { sql: string; parameters?: string[]; givesSql?: true },
): Promise<unknown> {
  const library = createRequire(import.meta.url).resolve('better-sqlite3');
  const thread = new Worker(THREAD, {
    eval: true,
    execArgv: [],
    workerData: { library, path, parameters: [], ...query },
  });
  const messages: unknown[] = await once(thread, 'message');
  const { value, error } = Answer.parse(messages[0]);
  if (error) throw new Sqlite.SqliteError(error.message, error.code);
  return value;
}

/** The copy is of one instant, whatever is written meanwhile. */
export async function copyLedger(path: string, to: string): Promise<void> {
  await inThread(path, { sql: 'VACUUM INTO ?', parameters: [to] });
}

/** Checks every page, index and row. */
export async function isSound(path: string): Promise<boolean> {
  try {
    return (await inThread(path, { sql: WRITE_CHECK, givesSql: true })) === 'ok';
  } catch (error) {
    if (isDamage(storageProblem(error, path))) return false;
    throw error;
  }
}

/** The number of migrations that a closed file has had, from its header. Zero for one that is no database. */
export function versionOf(path: string): number {
  const header = Buffer.alloc(64);
  const file = openSync(path, 'r');
  try {
    readSync(file, header);
  } finally {
    closeSync(file);
  }
  return header.toString('latin1').startsWith('SQLite format 3') ? header.readInt32BE(60) : 0;
}

/** One secret's ciphertext, if a file that may be damaged still gives it. */
export function salvageSecret(path: string, name: string): SecretRow | undefined {
  let db: Sqlite.Database | undefined;
  try {
    db = new Sqlite(path, { readonly: true, fileMustExist: true });
    return secretsTable(db).get(name);
  } catch {
    return undefined;
  } finally {
    db?.close();
  }
}
