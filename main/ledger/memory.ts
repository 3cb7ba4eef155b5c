import type { Database } from 'better-sqlite3';
import { z } from 'zod';
import { t } from '../../core/i18n/index.ts';
import { fail } from '../../core/problem.ts';
import { documents } from './documents.ts';

const LARGEST_NOTE = 2_000_000;

const Note = z.object({ loop: z.string(), name: z.string(), value: z.json() });
type Note = z.infer<typeof Note>;

/** Each loop's own notes between runs. */
export interface MemoryTable {
  /** A null value removes the note. */
  put(note: Note): void;
  get(loop: string, name: string): Note['value'] | undefined;
  forget(loop: string): void;
  /** Of the loop's notes whose names start so, keeps those that were written last. */
  keepNewest(loop: string, prefix: string, count: number): void;
}

export function memoryTable(db: Database): MemoryTable {
  const rows = documents(db, 'memory', Note);
  // As a new row, so that the order of the rows is that of their last use.
  const replace = db.transaction((note: Note) => {
    rows.remove('WHERE loop = ? AND name = ?', note.loop, note.name);
    if (note.value !== null) rows.put(note);
  });
  return {
    put(note) {
      if (JSON.stringify(note.value).length > LARGEST_NOTE)
        fail('refused', t('The loop’s notes are too large to keep.'));
      replace(note);
    },
    get: (loop, name) => rows.one('WHERE loop = ? AND name = ?', loop, name)?.value,
    forget: (loop) => void rows.remove('WHERE loop = ?', loop),
    keepNewest: (loop, prefix, count) =>
      void rows.remove(
        `WHERE rowid IN (
          SELECT rowid FROM memory WHERE loop = ? AND instr(name, ?) = 1 ORDER BY rowid DESC LIMIT -1 OFFSET ?)`,
        loop,
        prefix,
        count,
      ),
  };
}
