import type { ReactNode } from 'react';
import { t } from '../../core/i18n/index.ts';
import { api } from '../bridge/api.ts';
import { Section } from '../components/layout.tsx';
import { liveQuery } from '../data/live-query.ts';
import { Allowance, openWindows } from '../work/allowance.tsx';

const useAllowances = liveQuery(() => api('agent.allowances', {}), { topics: ['agents'] });

export function Allowances(): ReactNode {
  const agents =
    useAllowances().data?.filter((agent) => openWindows(agent).length > 0 || agent.limitedUntil) ?? [];
  return agents.map((agent) => (
    <Section key={agent.name} title={t('Your {{agent}} allowance', { agent: agent.title })}>
      <div className="panel panel-body">
        <Allowance agent={agent} />
      </div>
    </Section>
  ));
}
