import { create } from 'zustand';
import type { AgentName } from '../../core/agents.ts';
import { api } from '../bridge/api.ts';
import { liveQuery } from '../data/live-query.ts';

/** Stands for the conversation that has no message yet. */
export const NEW = '';

interface Assistant {
  readonly chosen: string;
  /** Unsent words by conversation. They outlast any live update, and leaving the screen. */
  readonly drafts: Partial<Record<string, string>>;
  /** The agent that the owner picked for a conversation's next message. */
  readonly agents: Partial<Record<string, AgentName>>;
}

export const useAssistant = create<Assistant>(() => ({ chosen: NEW, drafts: {}, agents: {} }));

export function setDraft(id: string, text: string): void {
  useAssistant.setState(({ drafts }) => ({ drafts: { ...drafts, [id]: text } }));
}

/** Asks, and follows a new conversation to its id with whatever has been typed since. */
export async function ask(id: string, question: string): Promise<void> {
  const agent = useAssistant.getState().agents[id];
  const { conversation } = await api('assistant.ask', { question, conversation: id || undefined, agent });
  useAssistant.setState(({ chosen, drafts, agents }) => ({
    agents: { ...agents, [id]: undefined },
    ...(chosen === id && {
      chosen: conversation,
      drafts: { ...drafts, [id]: '', [conversation]: drafts[id] },
    }),
  }));
}

export const useConversations = liveQuery(() => api('assistant.list', {}), { topics: ['assistant'] });

export const useConversation = liveQuery(
  async (id: string) => (id === NEW ? undefined : api('assistant.show', { id })),
  { topics: ['assistant'] },
);
