import { ASSISTANT_FIGURES } from '../../core/api/assistant.ts';
import type { GoalSummary } from '../../core/api/goals.ts';
import { t } from '../../core/i18n/index.ts';
import { ONE_OFF_LOOP, ONE_OFF_TITLE } from '../../core/loops/topics.ts';
import { api } from '../bridge/api.ts';
import { liveQuery } from './live-query.ts';

export const useStatus = liveQuery(() => api('status', {}), {
  topics: ['status', 'runs', 'review', 'accounts'],
});
export const useAccounts = liveQuery(() => api('account.list', {}), { topics: ['accounts', 'status'] });
export const useAccountTypes = liveQuery(() => api('account.types', {}), { topics: [] });
export const useLoopKinds = liveQuery(() => api('loop.kinds', {}), { topics: [] });
export const useAgents = liveQuery(() => api('agent.list', {}), { topics: ['agents'] });
export const useCards = liveQuery(() => api('review.list', {}), { topics: ['review'] });
export const useGoals = liveQuery(() => api('goal.list', {}), { topics: ['goals', 'runs', 'status'] });
export const useRun = liveQuery((id: string) => api('run.show', { id }), { topics: ['runs', 'review'] });

/** The goal whose runs, cards and alerts go by this loop id, if it is a goal's. */
export function useGoalBehind(): (loop: string | undefined) => GoalSummary | undefined {
  const goals = useGoals().data;
  return (loop) => goals?.find((goal) => goal.loop === loop);
}

/** A loop's or a goal's title by its loop id. A removed one is still named in history, by its id. */
export function useLoopTitle(): (id: string) => string {
  const loops = useStatus().data?.loops;
  const goalBehind = useGoalBehind();
  return (id) =>
    id === ASSISTANT_FIGURES
      ? t('Assistant')
      : (loops?.find((loop) => loop.id === id)?.title ??
        goalBehind(id)?.title ??
        (id === ONE_OFF_LOOP ? t(ONE_OFF_TITLE) : id));
}
