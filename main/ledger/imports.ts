import type { Database } from 'better-sqlite3';
import { z } from 'zod';
import { keyed, type Keyed } from './documents.ts';

const Import = z.object({ loop: z.string() });

/** The imported loops that the owner has yet to accept. It is kept here so that no edit of a loop can clear it. */
export type ImportsTable = Keyed<z.infer<typeof Import>>;

export function importsTable(db: Database): ImportsTable {
  return keyed(db, 'imports', 'loop', Import);
}
