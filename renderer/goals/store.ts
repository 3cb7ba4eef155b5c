import type { GoalEntry } from '../../core/api/goals.ts';
import { api } from '../bridge/api.ts';
import { liveQuery } from '../data/live-query.ts';

const PAGE = 100;
const LARGEST_PAGE = 5000;

export const useGoal = liveQuery((id: string) => api('goal.show', { id }), {
  topics: ['goals', 'runs', 'status', 'review'],
});
export const usePacket = liveQuery((of: { id: string; todo?: string }) => api('goal.packet', of), {
  topics: ['goals'],
  keepPrevious: true,
});
export const useGoalProgress = liveQuery((id: string) => api('goal.progress', { id }), { topics: ['goals'] });

export const useEntries = liveQuery(
  async ({ id, pages }: { id: string; pages: number }) => {
    const entries: GoalEntry[] = [];
    let hasMore = true;
    while (hasMore && entries.length < pages * PAGE) {
      const limit = Math.min(pages * PAGE - entries.length, LARGEST_PAGE);
      const earlier = await api('goal.timeline', { id, limit, before: entries[0]?.seq });
      entries.unshift(...earlier);
      hasMore = earlier.length === limit;
    }
    return { entries, hasMore };
  },
  { topics: ['goals'], keepPrevious: true },
);

/** What came of the step that held this fencing number, however long ago. */
export const useResult = liveQuery(
  async ({ id, fence }: { id: string; fence: number }) => {
    for (let before: number | undefined; ;) {
      const entries = await api('goal.timeline', { id, before, limit: 1000 });
      const result = entries.findLast((entry) => entry.kind === 'result' && entry.fence === fence);
      if (result || entries.length === 0) return { result };
      before = entries[0]?.seq;
    }
  },
  { topics: [] },
);
