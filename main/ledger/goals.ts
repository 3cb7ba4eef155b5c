import type { Database } from 'better-sqlite3';
import { z } from 'zod';
import { GoalEntry } from '../../core/api/goals.ts';
import { Goal } from '../../core/goals/goal.ts';
import { documents } from './documents.ts';

export interface GoalsTable {
  put(goal: Goal): Goal;
  get(id: string): Goal | undefined;
  /** Oldest first. */
  all(): Goal[];
  /** Those that have not ended, or whose last run is still to be noted. */
  unfinished(): Goal[];
  remove(id: string): void;
  addEntry(goal: string, entry: Omit<GoalEntry, 'seq'>): void;
  /** The last `limit` before `before`, oldest first. */
  entries(goal: string, limit: number, before?: number): GoalEntry[];
  /** Removes at most `limit` old entries, but none of a goal's last `kept`. Returns how many. */
  pruneEntries(before: string, kept: number, limit: number): number;
}

export function goalsTable(db: Database): GoalsTable {
  const rows = documents(db, 'goals', Goal);
  const entries = documents(db, 'goal_entries', GoalEntry.extend({ goal: z.string() }));
  const last = db.prepare('SELECT coalesce(max(seq), 0) FROM goal_entries WHERE goal = ?').pluck();
  return {
    put: rows.put,
    get: (id) => rows.one('WHERE id = ?', id),
    all: () => rows.all('ORDER BY rowid'),
    unfinished: () => rows.all("WHERE phase IN ('active', 'paused') OR run IS NOT NULL ORDER BY rowid"),
    remove(id) {
      rows.remove('WHERE id = ?', id);
      entries.remove('WHERE goal = ?', id);
    },
    addEntry: (goal, entry) => void entries.put({ ...entry, goal, seq: Number(last.get(goal)) + 1 }),
    entries: (goal, limit, before = Number.MAX_SAFE_INTEGER) =>
      entries
        .all('WHERE goal = ? AND seq < ? ORDER BY seq DESC LIMIT ?', goal, before, limit)
        .map((row) => GoalEntry.parse(row))
        .toReversed(),
    pruneEntries: (before, kept, limit) =>
      entries.remove(
        `WHERE rowid IN (
          SELECT rowid FROM goal_entries AS old
            WHERE seq <= (SELECT max(seq) FROM goal_entries WHERE goal = old.goal) - ? AND doc ->> 'at' < ?
          LIMIT ?)`,
        kept,
        before,
        limit,
      ),
  };
}
