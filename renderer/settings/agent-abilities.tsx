import type { ReactNode } from 'react';
import type { AgentMode, MidTurn } from '../../core/agents.ts';
import type { AgentView } from '../../core/api/agents.ts';
import { phrase, t } from '../../core/i18n/index.ts';
import { Facts } from '../components/layout.tsx';
import { dotted } from '../words/format.ts';

const MODES: Readonly<Record<AgentMode, string>> = {
  sealed: phrase('No tools'),
  research: phrase('Web search only'),
  tools: phrase('Loop X’s tools only'),
  confined: phrase('An empty folder in the sandbox'),
  full: phrase('One project in the sandbox'),
};

const MID_TURN: Readonly<Record<MidTurn, string>> = {
  queues: phrase('Waits for the next turn'),
  steers: phrase('Joins the turn under way'),
};

/** What the agent's driver declares. */
export function AgentAbilities({ agent: { modes, midTurn } }: { agent: AgentView }): ReactNode {
  return (
    <Facts
      rows={[
        [t('Can be held to'), dotted(...modes.map((mode) => t(MODES[mode])))],
        [
          t('Not enforced'),
          modes.includes('confined') &&
            t('It keeps its own tools, which can read its login. So it gets no loop and no bot.'),
        ],
        [t('A message mid-turn'), t(MID_TURN[midTurn])],
      ]}
    />
  );
}
