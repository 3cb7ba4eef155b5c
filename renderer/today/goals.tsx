import type { ReactNode } from 'react';
import type { GoalSummary } from '../../core/api/goals.ts';
import { t } from '../../core/i18n/index.ts';
import { Section } from '../components/layout.tsx';
import { RowLink } from '../components/row.tsx';
import { GoalRow } from '../goals/goal-row.tsx';
import { isOver } from '../goals/words.ts';

export function OpenGoals({ goals }: { goals: readonly GoalSummary[] }): ReactNode {
  const open = goals.filter((goal) => !isOver(goal));
  if (open.length === 0) return null;
  return (
    <Section title={t('Goals')}>
      <div className="panel">
        {open.map((goal) => (
          <RowLink key={goal.id} to={{ screen: 'goals', id: goal.id }}>
            <GoalRow goal={goal} />
          </RowLink>
        ))}
      </div>
    </Section>
  );
}
