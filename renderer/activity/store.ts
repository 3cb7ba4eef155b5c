import { create } from 'zustand';
import type { RunSummary } from '../../core/api/runs.ts';
import type { RunStatus } from '../../core/runs.ts';
import { go } from '../app/navigation.ts';
import { api } from '../bridge/api.ts';
import { liveQuery } from '../data/live-query.ts';

const PAGE = 100;

const STATUSES = {
  all: undefined,
  open: ['queued', 'waiting', 'running', 'interrupted'],
  done: ['done'],
  failed: ['failed'],
  passed: ['skipped', 'stopped'],
} satisfies Record<string, RunStatus[] | undefined>;

export interface Filter {
  readonly search: string;
  /** Empty for every loop. */
  readonly loop: string;
  readonly status: keyof typeof STATUSES;
  readonly pages: number;
}

export const NO_FILTER: Filter = { search: '', loop: '', status: 'all', pages: 1 };

export const VIEWS = ['runs', 'charts', 'assistant'] as const;

export const useActivity = create<Filter & { view: (typeof VIEWS)[number]; days: number }>(() => ({
  ...NO_FILTER,
  view: 'runs',
  days: 14,
}));

/** From within Activity, where a filter or another view could hide the run. */
export function showRun(id: string): void {
  useActivity.setState(useActivity.getInitialState());
  go({ screen: 'activity', id });
}

export const useRuns = liveQuery(
  async ({ search, loop, status, pages }: Filter) => {
    const filter = {
      search: search || undefined,
      loop: loop || undefined,
      status: STATUSES[status],
      limit: PAGE,
    };
    const runs: RunSummary[] = [];
    let hasMore = true;
    for (let page = 0; page < pages && hasMore; page += 1) {
      const more = await api('run.list', { ...filter, before: runs.at(-1)?.id });
      runs.push(...more);
      hasMore = more.length === PAGE;
    }
    return { runs, hasMore, pages, isFiltered: Boolean(search || loop) || status !== 'all' };
  },
  { topics: ['runs'], keepPrevious: true },
);
