import type { Database } from 'better-sqlite3';
import { z } from 'zod';
import { keyed } from './documents.ts';

type Name =
  | 'last-good-loops'
  | 'vault-salt'
  | 'tidied-at'
  | 'pruned-at'
  | 'moved-in-at'
  | 'staged-files'
  | 'restore'
  | 'trial';

/** The engine's few single values. */
export interface StateTable {
  get(name: Name): string | undefined;
  set(name: Name, value: string): void;
}

export function stateTable(db: Database): StateTable {
  const rows = keyed(db, 'state', 'name', z.object({ name: z.string(), value: z.string() }));
  return {
    get: (name) => rows.get(name)?.value,
    set: (name, value) => void rows.put({ name, value }),
  };
}
