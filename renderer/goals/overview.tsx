import { Activity, Inbox, Play } from 'lucide-react';
import type { ReactNode } from 'react';
import { AGENTS } from '../../core/agents.ts';
import type { GoalView } from '../../core/api/goals.ts';
import { reviewerOf } from '../../core/goals/settings.ts';
import { t } from '../../core/i18n/index.ts';
import { go } from '../app/navigation.ts';
import { api } from '../bridge/api.ts';
import { Button } from '../components/button.tsx';
import { Facts, Scroller, Section } from '../components/layout.tsx';
import { Notice } from '../components/notice.tsx';
import { useCards, useStatus } from '../data/queries.ts';
import { dotted, moment } from '../words/format.ts';
import { EffectCard } from '../work/effect.tsx';
import { Budget } from './budget.tsx';
import { GateCard, Grants } from './gate.tsx';
import { TodoGraph } from './todo-graph.tsx';
import { GOALS, isOver } from './words.ts';

export function GoalOverview({ goal }: { goal: GoalView }): ReactNode {
  const open = goal.gates.filter(({ state }) => state === 'open');
  // An open gate says why the goal stands still, and what to do about it.
  const isSaidByGate = open.length > 0 && ['asking', 'stuck', 'over-budget'].includes(goal.status);
  return (
    <Scroller label={t('Overview')}>
      <div className="stack">
        {open.map((gate) => (
          <GateCard key={gate.id} gate={gate} goal={goal} />
        ))}
        {!isSaidByGate && <Standing goal={goal} />}
        <Outcome goal={goal} />
      </div>
      <Budget budget={goal.budget} />
      <TodoGraph goal={goal} />
      {!isOver(goal) && <Grants goal={goal} />}
      <Terms goal={goal} />
    </Scroller>
  );
}

function Standing({ goal }: { goal: GoalView }): ReactNode {
  const { status, reason, run, decision } = goal;
  const isAllPaused = useStatus().data?.paused && status === 'paused';
  return (
    <Notice
      tone={GOALS[status].tone}
      text={isAllPaused ? t('All loops are paused.') : reason}
      detail={decision.until && !run ? t('Next try: {{when}}', { when: moment(decision.until) }) : undefined}
    >
      {isAllPaused && <Button label={t('Resume all')} icon={Play} run={() => api('resume', {})} />}
      {run && <Button label={t('Watch')} icon={Activity} run={() => go({ screen: 'activity', id: run })} />}
    </Notice>
  );
}

/** Where the verified work went, or waits to go. */
function Outcome({ goal: { loop, result, settings } }: { goal: GoalView }): ReactNode {
  // A repository on this Mac has no merge requests.
  const writes = result?.effects.filter(({ effect }) => !settings.repo || effect.kind !== 'change.open');
  const card = useCards().data?.find((one) => one.loop === loop && one.kind === 'held');
  return (
    <>
      {card && (
        <Notice tone="attention" text={t('Some of this waits for your approval.')}>
          <Button label={t('Open Review')} icon={Inbox} run={() => go({ screen: 'review', id: card.id })} />
        </Notice>
      )}
      {writes?.map((view) => (
        <EffectCard key={view.key} view={view} isBrief />
      ))}
      {result?.folder && <Facts rows={[[t('Finished copy'), result.folder]]} />}
    </>
  );
}

function Terms({ goal }: { goal: GoalView }): ReactNode {
  const { id, title, way, settings, directions, branch } = goal;
  const reviewer = reviewerOf(settings);
  const lines = (all: readonly string[]) =>
    all.length > 0 && <code className="pre-wrap">{all.join('\n')}</code>;
  const words = (text: string) => text && <span className="pre-wrap">{text}</span>;
  const takers = {
    wrapped: dotted(AGENTS[settings.agent].title, settings.model),
    runner: lines([settings.runner]),
    native: t('Your own tools, through loopx'),
  };
  return (
    <Section title={t('What you asked for')}>
      <Facts
        rows={[
          [t('Objective'), settings.objective !== title && words(settings.objective)],
          [t('Your directions'), words(directions.join('\n'))],
          [t('Acceptance checks'), lines(settings.checks)],
          [t('May change'), lines(settings.scope) || t('The whole project')],
          [t('Works on'), settings.repo || dotted(settings.project, settings.account)],
          [t('Branch'), lines([branch])],
          [t('Turns taken by'), takers[way]],
          [t('Reviewer'), reviewer ? AGENTS[reviewer].title : t('No reviewer')],
          [t('Name in loopx'), lines([id])],
        ]}
      />
    </Section>
  );
}
