import type { ReactNode } from 'react';
import { type AgentMode, type AgentName, AGENTS, agentsWith, isMainAgent } from '../../core/agents.ts';
import type { AgentView } from '../../core/api/agents.ts';
import { t } from '../../core/i18n/index.ts';
import { useAgents } from '../data/queries.ts';
import { Select, TextInput } from '../forms/inputs.tsx';
import type { LoopDraftProps } from './loop-draft.ts';

export function readyAgent(
  agents: readonly AgentView[] | undefined,
  mode: AgentMode = 'full',
): AgentName | undefined {
  return agents?.find(({ installed, signedIn, modes }) => installed && signedIn && modes.includes(mode))
    ?.name;
}

export function AgentFields({ mode, draft, change }: LoopDraftProps & { mode: AgentMode }): ReactNode {
  const agents = useAgents().data;
  const chosen = agents?.find(({ name }) => name === draft.agent);
  const isOffered = (name: AgentName) =>
    isMainAgent(name) ||
    [draft.agent, draft.fallbackAgent].includes(name) ||
    agents?.some((agent) => agent.name === name && agent.installed);
  const able = agentsWith(mode).filter(isOffered);
  const others = able.filter((name) => name !== draft.agent);

  return (
    <>
      <div className="side-by-side">
        <Select
          label={t('Agent')}
          help={chosen?.problem?.message}
          path="agent"
          value={draft.agent}
          choices={able.map((name) => ({ value: name, label: AGENTS[name].title }))}
          onChange={(agent) =>
            change({ agent, fallbackAgent: draft.fallbackAgent === agent ? '' : draft.fallbackAgent })
          }
        />
        <TextInput
          label={t('Model')}
          example={chosen?.model ?? t('The agent’s default')}
          path="model"
          value={draft.model}
          onChange={(model) => change({ model })}
        />
      </div>
      <Select<AgentName | ''>
        label={t('At the usage limit, or in your reserve')}
        path="fallbackAgent"
        value={draft.fallbackAgent}
        choices={[
          { value: '', label: t('Wait for the reset') },
          ...others.map((name) => ({
            value: name,
            label: t('Move to {{agent}}', { agent: AGENTS[name].title }),
          })),
        ]}
        onChange={(fallbackAgent) => change({ fallbackAgent })}
      />
      <div className="side-by-side">
        <TextInput
          label={t('Items a day, at most')}
          help={t('Scheduled work then waits for the next day.')}
          example={t('No limit')}
          path="dailyItems"
          value={draft.dailyItems}
          onChange={(dailyItems) => change({ dailyItems })}
          isNumber
        />
        <TextInput
          label={t('Tokens a day, at most')}
          example={t('No limit')}
          path="dailyTokens"
          value={draft.dailyTokens}
          onChange={(dailyTokens) => change({ dailyTokens })}
          isNumber
        />
      </div>
    </>
  );
}
