import type { RunStatus } from '../../core/runs.ts';
import type { Parameter } from './documents.ts';
import { searchTerms, trigramQuery } from './search.ts';

export interface RunQuery {
  readonly loop?: string | undefined;
  readonly status?: readonly RunStatus[] | undefined;
  readonly search?: string | undefined;
  readonly since?: string | undefined;
  readonly before?: string | undefined;
  readonly limit: number;
}

/** Some SQL, with its parameters. */
type Sql = readonly [text: string, ...parameters: Parameter[]];

/** One way to the runs. `seq` names the column by which it is in order. */
interface Source {
  readonly from: string;
  readonly seq: string;
  readonly where: Sql;
}

/** No older run can have ended since then, so a walk back through the runs may stop at this one. */
const FIRST_SINCE = `(SELECT min(seq) FROM (
  SELECT seq FROM runs INDEXED BY runs_by_end WHERE ended_at >= ?
  UNION ALL SELECT seq FROM runs INDEXED BY runs_by_end WHERE ended_at IS NULL))`;

/**
 * The clause for a page of runs, newest first. Each source walks one index backwards and stops when it has
 * a page, so the cost does not grow with the history.
 */
export function pageOfRuns(query: RunQuery): Sql {
  const { limit } = query;
  const terms = searchTerms(query.search ?? '');
  const statuses = [...new Set(query.status)];
  const sources = terms.length > 0 ? searched(query, terms, statuses) : listed(query, statuses);
  const pages = sources.map(({ from, seq, where }): Sql => {
    const [filter, ...values] = joined([where, ...filtersOf(query, terms, seq)], ' AND ');
    const page = `SELECT seq FROM ${from} WHERE ${filter} ORDER BY ${seq} DESC LIMIT ?`;
    return [`SELECT seq FROM (${page})`, ...values, limit];
  });
  const [union, ...values] = joined(pages, ' UNION ALL ');
  return [`WHERE seq IN (${union}) ORDER BY seq DESC LIMIT ?`, ...values, limit];
}

function listed({ loop }: RunQuery, statuses: RunStatus[]): Source[] {
  if (statuses.length === 0) return [{ from: 'runs', seq: 'seq', where: ['true'] }];
  const from = `runs INDEXED BY ${loop === undefined ? 'runs_by_status' : 'runs_by_loop_and_status'}`;
  return statuses.map((status) => ({ from, seq: 'seq', where: ['status = ?', status] }));
}

function searched({ loop }: RunQuery, terms: string[], statuses: RunStatus[]): Source[] {
  const hasStatus: Sql =
    statuses.length > 0
      ? ['+status IN (SELECT value FROM json_each(?))', JSON.stringify(statuses)]
      : ['true'];
  return [
    {
      from: 'trigrams CROSS JOIN runs NOT INDEXED ON seq = trigrams.rowid',
      seq: 'trigrams.rowid',
      where: joined([['trigrams MATCH ?', trigramQuery(terms, loop, statuses)], hasStatus], ' AND '),
    },
    { from: 'unindexed CROSS JOIN runs ON id = unindexed.run', seq: '+seq', where: hasStatus },
  ];
}

function filtersOf({ loop, since, before }: RunQuery, terms: string[], seq: string): Sql[] {
  const time = since && new Date(since).toISOString();
  const filters: [string, string | undefined][] = [
    ['loop = ?', loop],
    ['coalesce(ended_at, created_at) >= ?', time],
    [`${seq} >= ${FIRST_SINCE}`, time],
    [`${seq} < (SELECT seq FROM runs WHERE id = ?)`, before],
    ...terms.map((term): [string, string] => [
      'EXISTS (SELECT 1 FROM search WHERE run = runs.id AND instr(words, ?))',
      term,
    ]),
  ];
  return filters.filter((filter): filter is [string, string] => filter[1] !== undefined);
}

function joined(parts: readonly Sql[], separator: string): Sql {
  return [parts.map(([text]) => text).join(separator), ...parts.flatMap(([, ...values]) => values)];
}
