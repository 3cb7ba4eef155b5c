import type { ReactNode } from 'react';
import { t } from '../../core/i18n/index.ts';
import { Button } from '../components/button.tsx';
import { useAgents } from '../data/queries.ts';
import { readyAgent } from '../loops/agent-fields.tsx';
import { ImportOffer } from '../moving-in/import-offer.tsx';
import { AgentList, CheckAgain } from '../settings/agent-list.tsx';
import { StepFrame } from './step-frame.tsx';
import { moveTo } from './store.ts';

export function AgentsStep(): ReactNode {
  const agents = useAgents().data;
  const hasNone = agents && !readyAgent(agents);
  return (
    <StepFrame
      title={t('Welcome to Loop X')}
      text={t(
        'A colleague that works through your backlog on a schedule, on this computer, with the coding agent you already pay for. One of these is enough.',
      )}
      buttons={
        <>
          <CheckAgain />
          <span className="grow muted small">
            {hasNone && t('You can go on, but loops wait until an agent is ready.')}
          </span>
          <Button label={t('Continue')} look="primary" run={() => moveTo('source')} />
        </>
      }
    >
      <ImportOffer />
      <AgentList mode="full" />
    </StepFrame>
  );
}
