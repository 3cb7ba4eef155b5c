import type { Database } from 'better-sqlite3';
import { z } from 'zod';
import { RunSummary } from '../../core/api/runs.ts';
import { Instant } from '../../core/basics.ts';
import { LoopConfig } from '../../core/loop-config.ts';
import { Problem } from '../../core/problem.ts';
import { Errand } from '../../core/runs.ts';
import { WorkRequest } from '../../core/work-request.ts';
import { documents } from './documents.ts';
import { pageOfRuns, type RunQuery } from './run-query.ts';

const Run = RunSummary.extend({
  /** Asked for as a rehearsal, whatever the loop's own mode. */
  rehearse: z.boolean().optional(),
  /** The one address that it works, or the key of its request. */
  only: z.string().optional(),
  errand: Errand.optional(),
  request: WorkRequest.optional(),
  /** For a one-off question, what stands in for an entry of loops.json. */
  ownLoop: LoopConfig.optional(),
  /** The owner asked for it, or pressed Run now while it waited. */
  byHand: z.boolean().optional(),
  despitePause: z.boolean().optional(),
  /** Items that rest after three failures get another try. */
  wakesResting: z.boolean().optional(),
  /** How often the app or the worker died under it. */
  resumes: z.number().optional(),
  /** Transient problems in a row, and when to try after the last. */
  tries: z.number().optional(),
  retryAt: Instant.optional(),
  /** Items that it has finished since its last slot, so that a resume does not start the count again. */
  finished: z.number().optional(),
  /** The loop's channels have heard that it waits. */
  toldOfWait: z.boolean().optional(),
  /** Sources that could not be looked at. */
  unseen: z.array(Problem).optional(),
  deferred: z.number().optional(),
  /** Keys of the resting items that it came across. */
  resting: z.array(z.string()).optional(),
  /** Why the rest of its work moved to a later run. */
  cutShort: z.string().optional(),
});
export type Run = z.infer<typeof Run>;

/** Only such a run can stand for a slot, or show that all is well with its loop. */
export function isWholeRun({ only, errand }: Run): boolean {
  return !only && !errand;
}

export interface RunsTable {
  put(run: Run): Run;
  get(id: string): Run | undefined;
  /** Those that have not ended, oldest first. */
  open(loop?: string): Run[];
  /** The loop's last that ended, newest first. */
  recent(loop: string, limit: number): RunSummary[];
  list(query: RunQuery): Run[];
  /** The same without what only the engine needs. */
  summaries(query: RunQuery): RunSummary[];
  count(): number;
  /** Removes old runs with all that hangs on them, but none with a card or an unfinished write. */
  prune(endedBefore: string, limit: number): number;
}

export function runsTable(db: Database): RunsTable {
  const rows = documents(db, 'runs', Run);
  const summaries = documents(db, 'runs', RunSummary);
  const OPEN = 'INDEXED BY runs_by_end WHERE ended_at IS NULL';
  return {
    put: rows.put,
    get: (id) => rows.one('WHERE id = ?', id),
    open: (loop) =>
      loop === undefined
        ? rows.all(`${OPEN} ORDER BY seq`)
        : rows.all(`${OPEN} AND loop = ? ORDER BY seq`, loop),
    recent: (loop, limit) =>
      summaries.all(
        'INDEXED BY runs_by_loop WHERE loop = ? AND ended_at IS NOT NULL ORDER BY seq DESC LIMIT ?',
        loop,
        limit,
      ),
    list: (query) => rows.all(...pageOfRuns(query)),
    summaries: (query) => summaries.all(...pageOfRuns(query)),
    count: () => rows.count(''),
    prune: (endedBefore, limit) =>
      rows.remove(
        `WHERE seq IN (
          SELECT seq FROM runs WHERE ended_at < ?
            AND id NOT IN (SELECT run FROM cards WHERE run IS NOT NULL)
            AND NOT EXISTS (SELECT 1 FROM batches WHERE run = runs.id AND state != 'closed')
          LIMIT ?)`,
        endedBefore,
        limit,
      ),
  };
}
