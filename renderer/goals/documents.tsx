import { useState, type ReactNode } from 'react';
import type { GoalView } from '../../core/api/goals.ts';
import { t } from '../../core/i18n/index.ts';
import { CopyButton } from '../components/copy-button.tsx';
import { Scroller } from '../components/layout.tsx';
import { QueryProblem } from '../components/notice.tsx';
import { Select } from '../forms/inputs.tsx';
import { ProgressFile } from '../work/progress-file.tsx';
import { size } from '../words/format.ts';
import { useGoalProgress, usePacket } from './store.ts';

export function Packet({ goal }: { goal: GoalView }): ReactNode {
  const [chosen, choose] = useState('');
  const open = goal.todos.filter(({ state }) => state === 'open');
  const todo = open.find(({ id }) => id === chosen)?.id;
  const query = usePacket({ id: goal.id, todo });
  return (
    <Scroller label={t('Packet')}>
      <div className="stack">
        <p className="muted">{t('Every turn starts fresh, and this is all that it is told.')}</p>
        <QueryProblem query={query} />
        {query.data && (
          <>
            <div className="packet-bar">
              <Select
                label={t('Packet for')}
                layout="bare"
                value={todo ?? ''}
                choices={[
                  { value: '', label: t('The next turn') },
                  ...open.map(({ id, title }) => ({ value: id, label: title })),
                ]}
                onChange={choose}
              />
              <span className="muted small">{t('{{size}} of 8 kB', { size: size(query.data.bytes) })}</span>
              <CopyButton label={t('Copy')} text={query.data.packet} />
            </div>
            <pre className="panel packet selectable">{query.data.packet}</pre>
          </>
        )}
      </div>
    </Scroller>
  );
}

export function GoalProgress({ id }: { id: string }): ReactNode {
  return <ProgressFile query={useGoalProgress(id)} />;
}
