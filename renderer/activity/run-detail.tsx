import { Inbox, Repeat, RotateCw, Target } from 'lucide-react';
import type { ReactNode } from 'react';
import type { RunDetail } from '../../core/api/runs.ts';
import { t } from '../../core/i18n/index.ts';
import { hasEnded } from '../../core/runs.ts';
import { useCommands } from '../app/commands.ts';
import { go } from '../app/navigation.ts';
import { api } from '../bridge/api.ts';
import { Button } from '../components/button.tsx';
import { StateLabel } from '../components/glyph.tsx';
import { Gradually } from '../components/gradually.tsx';
import { Chip, Detail, Scroller, Section } from '../components/layout.tsx';
import { Notice, ProblemNotice, QueryProblem, Working } from '../components/notice.tsx';
import { Tabs } from '../components/tabs.tsx';
import { useGoalBehind, useLoopTitle, useRun } from '../data/queries.ts';
import { ownItemView } from '../kinds/views.tsx';
import { stopCommand } from '../loops/loop-commands.tsx';
import { dotted, duration, moment } from '../words/format.ts';
import { runState } from '../words/states.ts';
import { DigestView, EffectCard } from '../work/effect.tsx';
import { ItemResult } from '../work/item.tsx';
import { RemedyButton } from '../work/remedy-button.tsx';
import { Timeline } from '../work/timeline.tsx';
import { useLatestStep } from '../work/use-latest-step.ts';
import { ReceiptView } from './receipt.tsx';

export function RunDetailView({ id }: { id: string }): ReactNode {
  const query = useRun(id);
  if (query.data) return <Run run={query.data} />;
  return (
    <div className="grow padded">
      <QueryProblem query={query} />
    </div>
  );
}

function Run({ run }: { run: RunDetail }): ReactNode {
  const loopTitle = useLoopTitle();
  const retry = async () => go({ screen: 'activity', id: (await api('run.retry', { id: run.id })).id });
  const goal = useGoalBehind()(run.loop);
  const openGoal = goal && {
    label: t('Open goal'),
    icon: Target,
    run: () => go({ screen: 'goals', id: goal.id }),
  };
  // A goal takes its next turn by itself, so only one that failed is tried again.
  // A chat message has one run, and only another message wakes its bot again.
  const mayRetry = goal ? run.status === 'failed' : run.trigger !== 'chat';
  const again = mayRetry && { label: t('Retry'), icon: RotateCw, run: retry };
  const main = hasEnded(run.status) ? again : stopCommand(run);
  useCommands([
    main,
    openGoal,
    !run.question &&
      !goal && {
        label: t('Open loop'),
        icon: Repeat,
        run: () => go({ screen: 'loops', id: run.loop }),
      },
  ]);
  const took = run.startedAt && run.endedAt && duration(Date.parse(run.endedAt) - Date.parse(run.startedAt));

  return (
    <Detail
      title={loopTitle(run.loop)}
      note={
        <>
          <StateLabel {...runState(run)} />
          <span>{dotted(moment(run.createdAt), took)}</span>
          {goal && <Chip>{t('Goal')}</Chip>}
          {run.writes === 'rehearse' && <Chip>{t('Rehearsal')}</Chip>}
        </>
      }
      actions={
        <>
          {openGoal && <Button {...openGoal} />}
          {main && <Button {...main} />}
        </>
      }
    >
      <Tabs
        label={t('About this run')}
        tabs={[
          {
            id: 'results',
            label: t('Results'),
            content: run.question ? <Answer run={run} /> : <Results run={run} />,
          },
          { id: 'timeline', label: t('Timeline'), content: <Timeline run={run} /> },
          { id: 'receipt', label: t('Receipt'), content: <ReceiptView receipt={run.receipt} /> },
        ]}
      />
    </Detail>
  );
}

function Results({ run }: { run: RunDetail }): ReactNode {
  const isHeld = run.items.some(({ effects }) => effects.some(({ status }) => status === 'held'));
  return (
    <Scroller label={t('Results')}>
      <div className="stack">
        <RunReason run={run} />
        {run.problem && (
          <ProblemNotice problem={run.problem}>
            <RemedyButton problem={run.problem} loop={run.loop} />
          </ProblemNotice>
        )}
        {isHeld && (
          <Notice tone="attention" text={t('Some of this waits for your approval.')}>
            <Button label={t('Open Review')} icon={Inbox} run={() => go({ screen: 'review' })} />
          </Notice>
        )}
        {run.items.length > 0 && (
          <div className="panel">
            <Gradually>
              {run.items.map((item) => (
                <ItemResult key={item.key} item={item} />
              ))}
            </Gradually>
          </div>
        )}
        {run.status === 'running' && <LatestStep run={run} />}
      </div>
      {run.digest && (
        <Section title={t('Digest')}>
          <div className="panel">
            <DigestView digest={run.digest} />
          </div>
          {run.messages.map((view) => (
            <EffectCard key={view.key} view={view} isBrief />
          ))}
        </Section>
      )}
    </Scroller>
  );
}

/** A one-off question has one item and no digest, so its answer is shown at once. */
function Answer({ run }: { run: RunDetail }): ReactNode {
  const [item] = run.items;
  return (
    <Scroller label={t('Results')}>
      <div className="stack">
        <h3 className="pre-wrap selectable">{run.question}</h3>
        <RunReason run={run} />
        {run.problem && (
          <ProblemNotice problem={run.problem}>
            <RemedyButton problem={run.problem} />
          </ProblemNotice>
        )}
        {run.status === 'running' && <LatestStep run={run} />}
      </div>
      {item && ownItemView(item.detail?.kind, { item })}
    </Scroller>
  );
}

export function LatestStep({ run }: { run: RunDetail }): ReactNode {
  return <Working text={useLatestStep(run)} />;
}

/** Why the slot ran, waits or was skipped. */
export function RunReason({ run: { reason, problem, slots, waitingUntil } }: { run: RunDetail }): ReactNode {
  const isRepeated = problem && reason.includes(problem.message);
  return (
    <div className="stack tight muted selectable">
      {!isRepeated && <p>{reason}</p>}
      {waitingUntil && <p>{t('Next try: {{when}}', { when: moment(waitingUntil) })}</p>}
      {slots && slots.count > 1 && (
        <p>
          {t('It stands for {{count}} scheduled times: {{first}} to {{last}}.', {
            count: slots.count,
            first: moment(slots.first),
            last: moment(slots.last),
          })}
        </p>
      )}
    </div>
  );
}
