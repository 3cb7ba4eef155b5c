import type { BotView } from '../../../core/api/bots.ts';
import type { ChatPlace } from '../../../core/capabilities/chat.ts';
import { api } from '../../bridge/api.ts';
import { liveQuery, type Query } from '../../data/live-query.ts';

const useBots = liveQuery(() => api('bot.list', {}), { topics: ['status'] });

export function useBot(id: string): Query<BotView> {
  const query = useBots();
  return { ...query, data: query.data?.find((bot) => bot.id === id) };
}

/** Asks the service, so only when the owner looks. */
export const useJoinedChannels = liveQuery((id: string) => api('bot.channels', { id }), { topics: [] });
export const useThreads = liveQuery((id: string) => api('bot.threads', { id }), { topics: ['status'] });
export const useThread = liveQuery((place: ChatPlace & { id: string }) => api('bot.thread', place), {
  topics: ['status'],
});
