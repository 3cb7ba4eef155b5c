import type { Database } from 'better-sqlite3';
import { z } from 'zod';
import { ItemView } from '../../core/api/runs.ts';
import { Outcome } from '../../core/runs.ts';
import { documents } from './documents.ts';

/** An item as one run saw it. Its evidence is kept apart, so that no list loads a diff. */
const ItemRow = ItemView.omit({ loop: true, evidence: true, effects: true }).extend({
  attention: z.string().optional(),
  batch: z.string().optional(),
});
export type ItemRow = z.infer<typeof ItemRow>;

const Tally = z.object({ loop: z.string(), outcome: Outcome, count: z.number() });

export interface ItemsTable {
  put(item: ItemRow): ItemRow;
  get(run: string, key: string): ItemRow | undefined;
  of(run: string, limit?: number): ItemRow[];
  activeIn(run: string): ItemRow[];
  /** The loop's newest that have a briefing or a detail. */
  results(loop: string, limit: number): ItemRow[];
  /** These two are about the runs that have ended since a time. */
  tallySince(since: string): z.infer<typeof Tally>[];
  urgentSince(since: string): ItemRow[];
}

export function itemsTable(db: Database): ItemsTable {
  const rows = documents(db, 'items', ItemRow);
  return {
    put: rows.put,
    get: (run, key) => rows.one('WHERE run = ? AND key = ?', run, key),
    of: (run, limit = -1) =>
      rows.all(
        'WHERE seq IN (SELECT seq FROM items WHERE run = ? ORDER BY seq LIMIT ?) ORDER BY seq',
        run,
        limit,
      ),
    activeIn: (run) => rows.all("WHERE run = ? AND doc ->> 'active' ORDER BY seq", run),
    results: (loop, limit) =>
      rows.all(
        'WHERE seq IN (SELECT item FROM results WHERE loop = ? ORDER BY item DESC LIMIT ?) ORDER BY seq DESC',
        loop,
        limit,
      ),
    tallySince: (since) =>
      Tally.array().parse(
        db
          .prepare(
            `SELECT loop, items.doc ->> 'outcome' AS outcome, count(*) AS count
              FROM runs INDEXED BY runs_by_end CROSS JOIN items ON items.run = runs.id WHERE ended_at >= ? GROUP BY 1, 2`,
          )
          .all(since),
      ),
    urgentSince: (since) =>
      rows.all(
        `WHERE run IN (SELECT id FROM runs WHERE ended_at >= ?)
          AND doc ->> '$.briefing.urgency' = 'urgent' ORDER BY seq DESC LIMIT 200`,
        since,
      ),
  };
}
