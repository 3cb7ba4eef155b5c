import type { Database } from 'better-sqlite3';
import { z } from 'zod';
import { DAY, Instant, instant } from '../../core/basics.ts';
import { Outcome } from '../../core/runs.ts';
import { documents, type Parameter } from './documents.ts';

const SEEN_AT = "doc ->> 'seenAt'";

/** What a loop made of one revision of an item. It outlasts its run, so that nothing is done twice. */
const Handling = z.object({
  loop: z.string(),
  key: z.string(),
  revision: z.string(),
  reference: z.string(),
  outcome: Outcome,
  summary: z.string(),
  /** Failures that were the item's own: neither transient nor the project's. */
  failures: z.number(),
  /** About when the loop last came across it. The daily sweep gives a new row its first. */
  seenAt: Instant.optional(),
});
export type Handling = z.infer<typeof Handling>;

export interface HandledTable {
  put(handling: Handling): Handling;
  get(loop: string, key: string, revision: string): Handling | undefined;
  /** Oldest first. */
  history(loop: string, key: string): Handling[];
  /** Notes that the loop has come across it again. */
  sight(handling: Handling, now: number): void;
  /** Every loop that has a row. */
  loops(): string[];
  /** The rest each change at most `limit` rows, and return how many. */
  dateNew(now: number, limit: number): number;
  dropSummaries(seenBefore: string, limit: number): number;
  /** Among the keys with this prefix, removes those last seen `age` before the newest up to `now` was. */
  prune(loop: string, prefix: string, age: number, now: number, limit: number): number;
  forget(loop: string, limit: number): number;
}

export function handledTable(db: Database): HandledTable {
  const rows = documents(db, 'handled', Handling);
  const change = (edit: Partial<Handling>, where: string, ...values: Parameter[]): number =>
    rows.all(`WHERE ${where} LIMIT ?`, ...values).map((row) => rows.put({ ...row, ...edit })).length;
  const remove = (where: string, ...values: Parameter[]): number =>
    rows.remove(`WHERE seq IN (SELECT seq FROM handled WHERE ${where} LIMIT ?)`, ...values);
  return {
    put: rows.put,
    get: (loop, key, revision) =>
      rows.one('WHERE loop = ? AND key = ? AND revision = ?', loop, key, revision),
    history: (loop, key) => rows.all('WHERE loop = ? AND key = ? ORDER BY seq', loop, key),
    sight(handling, now) {
      if (handling.seenAt && Date.parse(handling.seenAt) < now - DAY)
        rows.put({ ...handling, seenAt: instant(now) });
    },
    loops: () => db.prepare('SELECT DISTINCT loop FROM handled').pluck().all().map(String),
    dateNew: (now, limit) => change({ seenAt: instant(now) }, `${SEEN_AT} IS NULL`, limit),
    dropSummaries: (before, limit) =>
      change({ summary: '' }, `${SEEN_AT} < ? AND doc ->> 'summary' != ''`, before, limit),
    prune(loop, prefix, age, now, limit) {
      const own = 'loop = ? AND instr(key, ?) = 1';
      // A time to come was read off a wrong clock, and beside it every new row would look old.
      const latest = `WHERE ${own} AND ${SEEN_AT} <= ? ORDER BY ${SEEN_AT} DESC LIMIT 1`;
      const newest = rows.one(latest, loop, prefix, instant(now))?.seenAt;
      if (!newest) return 0;
      return remove(`${own} AND ${SEEN_AT} < ?`, loop, prefix, instant(Date.parse(newest) - age), limit);
    },
    forget: (loop, limit) => remove('loop = ?', loop, limit),
  };
}
