import type { Database } from 'better-sqlite3';
import { OpenedChange } from '../../core/loops/follow-up.ts';
import { documents } from './documents.ts';

/** The changes that each loop has opened. They outlast their runs, for the merge rate. */
export interface OpenedChangesTable {
  put(change: OpenedChange): OpenedChange;
  get(id: string): OpenedChange | undefined;
  /** By its id or its reference. */
  named(loop: string, name: string): OpenedChange | undefined;
  /** Open ones first, and the newest first among each. */
  list(loop: string, limit: number): OpenedChange[];
  /** The open ones, and those that have ended unmerged since a time. Oldest first. */
  followed(loop: string, since: string): OpenedChange[];
  count(loop: string, state: OpenedChange['state']): number;
  forget(loop: string): void;
  prune(endedBefore: string): void;
}

export function openedChangesTable(db: Database): OpenedChangesTable {
  const rows = documents(db, 'opened_changes', OpenedChange);
  return {
    put: rows.put,
    get: (id) => rows.one('WHERE id = ?', id),
    named: (loop, name) =>
      rows.one("WHERE loop = ? AND ? IN (id, doc ->> 'reference') ORDER BY seq DESC", loop, name),
    list: (loop, limit) => rows.all("WHERE loop = ? ORDER BY state != 'open', seq DESC LIMIT ?", loop, limit),
    followed: (loop, since) =>
      rows.all(
        "WHERE loop = ? AND state != 'merged' AND (state = 'open' OR doc ->> 'endedAt' >= ?) ORDER BY seq",
        loop,
        since,
      ),
    count: (loop, state) => rows.count('WHERE loop = ? AND state = ?', loop, state),
    forget: (loop) => void rows.remove('WHERE loop = ?', loop),
    prune: (before) => void rows.remove("WHERE state != 'open' AND doc ->> 'endedAt' < ?", before),
  };
}
