import { Target } from 'lucide-react';
import type { ReactNode } from 'react';
import { t } from '../../core/i18n/index.ts';
import { go, useSelection } from '../app/navigation.ts';
import { Button } from '../components/button.tsx';
import { Empty, Page } from '../components/layout.tsx';
import { QueryProblem } from '../components/notice.tsx';
import { SelectList } from '../components/select-list.tsx';
import { useGoals } from '../data/queries.ts';
import { GoalDetail } from './goal-detail.tsx';
import { newGoalCommand } from './goal-editor.tsx';
import { GoalRow } from './goal-row.tsx';
import { isOver } from './words.ts';

export function GoalsScreen(): ReactNode {
  const query = useGoals();
  const goals = (query.data ?? []).toSorted(
    (a, b) => Number(isOver(a)) - Number(isOver(b)) || b.createdAt.localeCompare(a.createdAt),
  );
  const goal = useSelection('goals', goals);
  const add = { ...newGoalCommand(), label: t('New goal') };

  return (
    <Page title={t('Goals')} actions={goal && <Button {...add} />}>
      <QueryProblem query={query} />
      {query.data?.length === 0 && (
        <Empty
          icon={Target}
          title={t('Hand over work that takes days')}
          text={t(
            'Say what you want, and which checks prove it. Loop X works towards it turn by turn, within your budget, and calls it done only once it has seen the checks pass.',
          )}
        >
          <Button {...add} look="primary" />
        </Empty>
      )}
      {goal && (
        <div className="split goals">
          <div className="split-list">
            <SelectList
              label={t('Goals')}
              rows={goals}
              selectedId={goal.id}
              onSelect={(id) => go({ screen: 'goals', id })}
            >
              {(row) => <GoalRow goal={row} />}
            </SelectList>
          </div>
          <GoalDetail key={goal.id} id={goal.id} />
        </div>
      )}
    </Page>
  );
}
