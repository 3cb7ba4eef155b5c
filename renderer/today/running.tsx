import type { ReactNode } from 'react';
import type { GoalSummary } from '../../core/api/goals.ts';
import type { LoopView } from '../../core/api/loops.ts';
import type { RunSummary } from '../../core/api/runs.ts';
import { t } from '../../core/i18n/index.ts';
import { Button } from '../components/button.tsx';
import { Glyph } from '../components/glyph.tsx';
import { Section } from '../components/layout.tsx';
import { RowContent, RowLink } from '../components/row.tsx';
import { useRun } from '../data/queries.ts';
import { stopCommand } from '../loops/loop-commands.tsx';
import { moment } from '../words/format.ts';
import { runState } from '../words/states.ts';
import { useLatestStep } from '../work/use-latest-step.ts';

export function Running({
  loops,
  goals,
}: {
  loops: readonly LoopView[];
  goals: readonly GoalSummary[];
}): ReactNode {
  const rows = loops.flatMap(({ title, current }) =>
    current ? <CurrentRun key={current.id} title={title} run={current} /> : [],
  );
  const turns = goals.flatMap(({ title, run }) => (run ? <GoalTurn key={run} title={title} id={run} /> : []));
  if (rows.length + turns.length === 0) return null;
  return (
    <Section title={t('Under way')}>
      <div className="panel">
        {rows}
        {turns}
      </div>
    </Section>
  );
}

function GoalTurn({ title, id }: { title: string; id: string }): ReactNode {
  const run = useRun(id).data;
  return run && <CurrentRun title={title} run={run} />;
}

export function CurrentRun({ title, run }: { title: string; run: RunSummary }): ReactNode {
  const { tone, word } = runState(run);
  const nextTry = run.waitingUntil && t('Next try: {{when}}', { when: moment(run.waitingUntil) });
  return (
    <div className="row-with-action">
      <RowLink to={{ screen: 'activity', id: run.id }}>
        <RowContent
          lead={<Glyph tone={tone} word={word} />}
          title={title}
          note={useLatestStep(run)}
          aside={nextTry}
        />
      </RowLink>
      <Button {...stopCommand(run)} />
    </div>
  );
}
