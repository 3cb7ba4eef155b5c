import type { ReactNode } from 'react';
import { t } from '../../core/i18n/index.ts';
import type { Problem } from '../../core/problem.ts';
import { go } from '../app/navigation.ts';
import { Button } from '../components/button.tsx';
import { useGoalBehind } from '../data/queries.ts';

/** Leads to where a problem can be put right. */
export function RemedyButton({ problem, loop }: { problem: Problem; loop?: string }): ReactNode {
  const { account, agent } = problem;
  const goal = useGoalBehind()(loop);
  if (problem.kind === 'storage')
    return <Button label={t('Open storage')} run={() => go({ screen: 'settings', id: 'storage' })} />;
  if (account)
    return <Button label={t('Open account')} run={() => go({ screen: 'connectors', id: account })} />;
  if (agent) return <Button label={t('Open agents')} run={() => go({ screen: 'settings', id: 'agents' })} />;
  if (goal) return <Button label={t('Open goal')} run={() => go({ screen: 'goals', id: goal.id })} />;
  return loop && <Button label={t('Open loop')} run={() => go({ screen: 'loops', id: loop })} />;
}
