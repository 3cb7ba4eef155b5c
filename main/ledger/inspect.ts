import { once } from 'node:events';
import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import Sqlite from 'better-sqlite3';
import { z } from 'zod';
import { secretsTable, type SecretRow } from './secrets.ts';
import { isDamage, storageProblem } from './trouble.ts';

// Reads a ledger's file from outside, and never writes to it.

/** Text, so that it needs no entry of its own in the bundle. */
const THREAD = `
  const { parentPort, workerData: { library, path, sql, parameters } } = require('node:worker_threads');
  let db, answer;
  try {
    db = new (require(library))(path, { readonly: true, fileMustExist: true });
    const statement = db.prepare(sql);
    answer = { value: statement.reader ? statement.pluck().get(parameters) : statement.run(parameters) };
  } catch ({ code, message }) {
    answer = { error: { code, message } };
  }
  db?.close();
  parentPort.postMessage(answer);`;

const Answer = z.object({
  value: z.unknown().optional(),
  error: z.object({ code: z.string().default(''), message: z.string() }).optional(),
});

/** SQLite blocks its thread, and these statements read the whole file, so each gets a thread of its own. */
async function inThread(path: string, sql: string, ...parameters: string[]): Promise<unknown> {
  const library = createRequire(import.meta.url).resolve('better-sqlite3');
  const thread = new Worker(THREAD, {
    eval: true,
    execArgv: [],
    workerData: { library, path, sql, parameters },
  });
  const messages: unknown[] = await once(thread, 'message');
  const { value, error } = Answer.parse(messages[0]);
  if (error) throw new Sqlite.SqliteError(error.message, error.code);
  return value;
}

/** The copy is of one instant, whatever is written meanwhile. */
export async function copyLedger(path: string, to: string): Promise<void> {
  await inThread(path, 'VACUUM INTO ?', to);
}

/** Checks every page and index. */
export async function isSound(path: string): Promise<boolean> {
  try {
    // To SQLite, a file that was cut to nothing is a sound database.
    const hasTables = 'EXISTS (SELECT 1 FROM sqlite_schema)';
    return (await inThread(path, `SELECT * FROM pragma_integrity_check WHERE ${hasTables}`)) === 'ok';
  } catch (error) {
    if (isDamage(storageProblem(error, path))) return false;
    throw error;
  }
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
