import { Pencil } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { GoalView } from '../../core/api/goals.ts';
import { t } from '../../core/i18n/index.ts';
import { useCommands } from '../app/commands.ts';
import { Button } from '../components/button.tsx';
import { CommandMenu } from '../components/command-menu.tsx';
import { Glyph, StateLabel } from '../components/glyph.tsx';
import { Detail } from '../components/layout.tsx';
import { QueryProblem } from '../components/notice.tsx';
import { RowContent } from '../components/row.tsx';
import { Tabs } from '../components/tabs.tsx';
import { dotted } from '../words/format.ts';
import { goalCommands } from './commands.tsx';
import { DeadEnds } from './dead-ends.tsx';
import { GoalProgress, Packet } from './documents.tsx';
import { showGoalEditor } from './goal-editor.tsx';
import { GoalOverview } from './overview.tsx';
import { useGoal } from './store.ts';
import { GoalTimeline } from './timeline.tsx';
import { blockedOnTop, blockReason, goalState, isOver, TODOS } from './words.ts';

export function GoalDetail({ id }: { id: string }): ReactNode {
  const query = useGoal(id);
  if (query.data) return <Goal goal={query.data} />;
  return (
    <div className="grow padded">
      <QueryProblem query={query} />
    </div>
  );
}

function Goal({ goal }: { goal: GoalView }): ReactNode {
  const [tab, setTab] = useState('overview');
  const { turn, pause, redirect, cancel, remove } = goalCommands(goal);
  const edit = { label: t('Edit'), icon: Pencil, keys: 'e', run: () => showGoalEditor(goal) };
  const isActive = !isOver(goal);
  const more = isActive ? [goal.way !== 'native' && goal.status !== 'paused' && turn, edit, cancel] : [];
  const main = isActive ? [pause, redirect] : [remove];
  useCommands([...main, ...more]);

  const tabs = [
    { id: 'overview', label: t('Overview'), content: <GoalOverview goal={goal} /> },
    { id: 'timeline', label: t('Timeline'), content: <GoalTimeline goal={goal} /> },
    { id: 'dead-ends', label: t('Dead ends'), content: <DeadEnds goal={goal} /> },
    ...(isActive ? [{ id: 'packet', label: t('Packet'), content: <Packet goal={goal} /> }] : []),
    { id: 'progress', label: t('Progress'), content: <GoalProgress id={goal.id} /> },
  ];
  const shown = tabs.some(({ id }) => id === tab) ? tab : 'overview';
  const blocked = blockedOnTop(goal);

  return (
    <Detail
      title={goal.title}
      note={
        <>
          <StateLabel {...goalState(goal)} />
          <span>{dotted(t('{{done}} of {{of}} verified', goal.progress), goal.settings.project)}</span>
        </>
      }
      actions={
        <>
          {main.map((command, index) => (
            <Button key={index} {...command} />
          ))}
          {isActive && <CommandMenu commands={more} />}
        </>
      }
    >
      {blocked && (
        <section className="blocked-todo" aria-label={t('Blocked')} data-status={blocked.status}>
          <RowContent
            lead={<Glyph tone={blocked.status === 'gated' ? TODOS.gated.tone : 'waiting'} />}
            title={t('Blocked: {{title}}', { title: blocked.title })}
            note={blockReason(blocked)}
          />
          {blocked.status === 'gated' && shown !== 'overview' && (
            <Button label={t('Answer…')} run={() => setTab('overview')} />
          )}
        </section>
      )}
      <Tabs label={t('About this goal')} tabs={tabs} selected={shown} onSelect={setTab} />
    </Detail>
  );
}
