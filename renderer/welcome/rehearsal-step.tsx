import { Play, RotateCw } from 'lucide-react';
import type { ReactNode } from 'react';
import type { LoopView } from '../../core/api/loops.ts';
import { t } from '../../core/i18n/index.ts';
import { hasEnded } from '../../core/runs.ts';
import { LatestStep, RunReason } from '../activity/run-detail.tsx';
import { api } from '../bridge/api.ts';
import { Button } from '../components/button.tsx';
import { StateLabel } from '../components/glyph.tsx';
import { ProblemNotice, QueryProblem } from '../components/notice.tsx';
import { useRun } from '../data/queries.ts';
import { stopCommand } from '../loops/loop-commands.tsx';
import { PermissionsCard } from '../loops/permissions-card.tsx';
import { runState } from '../words/states.ts';
import { ItemResult } from '../work/item.tsx';
import { BackButton, StepFrame } from './step-frame.tsx';
import { moveTo, useWelcome } from './store.ts';

export function RehearsalStep({ loop }: { loop: LoopView }): ReactNode {
  const { run, account } = useWelcome();

  async function rehearse(): Promise<void> {
    useWelcome.setState({ run: (await api('run.start', { loop: loop.id, rehearse: true })).id });
  }

  return (
    <StepFrame
      title={t('Rehearse')}
      text={t(
        'Loop X does the real work on your backlog, using your agent’s allowance, and shows the exact comments and changes. It writes nothing.',
      )}
      buttons={
        <>
          <BackButton to={account ? 'projects' : 'source'} />
          {!run && <Button label={t('Not now')} run={() => moveTo('promotion')} />}
          <Button
            look="primary"
            {...(run
              ? { label: t('Continue'), run: () => moveTo('promotion') }
              : { label: t('Start the rehearsal'), icon: Play, run: rehearse })}
          />
        </>
      }
    >
      {run ? <Rehearsal id={run} again={rehearse} /> : <PermissionsCard {...loop.permissions} />}
    </StepFrame>
  );
}

function Rehearsal({ id, again }: { id: string; again: () => Promise<void> }): ReactNode {
  const query = useRun(id);
  const run = query.data;
  if (!run) return <QueryProblem query={query} />;
  return (
    <div className="stack">
      <div className="cluster">
        <span className="grow">
          {run.status === 'running' ? <LatestStep run={run} /> : <StateLabel {...runState(run)} />}
        </span>
        <Button
          {...(hasEnded(run.status)
            ? { label: t('Rehearse again'), icon: RotateCw, run: again }
            : stopCommand(run))}
        />
      </div>
      {run.status !== 'running' && <RunReason run={run} />}
      <ProblemNotice problem={run.problem} />
      {run.items.length > 0 && (
        <div className="panel">
          {run.items.map((item, index) => (
            <ItemResult key={item.key} item={item} startsOpen={index === 0} />
          ))}
        </div>
      )}
    </div>
  );
}
