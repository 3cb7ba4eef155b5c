import { Activity, FileSearch } from 'lucide-react';
import type { ReactNode } from 'react';
import type { GoalEntry } from '../../core/api/goals.ts';
import { t } from '../../core/i18n/index.ts';
import { go } from '../app/navigation.ts';
import { Button } from '../components/button.tsx';
import { Dialog, showDialog, useClose } from '../components/dialogs.tsx';
import { StateLabel } from '../components/glyph.tsx';
import { QueryProblem } from '../components/notice.tsx';
import { useRun } from '../data/queries.ts';
import { CHECKS } from '../words/states.ts';
import { EvidenceView } from '../work/evidence.tsx';
import { useResult } from './store.ts';

interface Step {
  readonly goal: string;
  readonly fence: number;
  readonly title: string;
}

/** The checks, the reviewer's word and the diff of one step, and the way to its run. */
export function TurnEvidence({ entry }: { entry: GoalEntry }): ReactNode {
  return entry.run && <RunEvidence run={entry.run} entry={entry} />;
}

function RunEvidence({ run, entry }: { run: string; entry: GoalEntry }): ReactNode {
  const query = useRun(run);
  const close = useClose();
  const evidence = query.data?.items.find(({ key }) => key === entry.item)?.evidence;

  function openRun(): void {
    close();
    go({ screen: 'activity', id: run });
  }

  if (query.problem?.kind === 'not-found') {
    return (
      <div className="stack tight">
        {entry.checks?.map(({ command, status }, index) => (
          <p key={index} className="cluster">
            <StateLabel {...CHECKS[status]} />
            <code className="selectable">{command}</code>
          </p>
        ))}
        <p className="muted">{t('Its diff and output went with its run, after the retention period.')}</p>
      </div>
    );
  }
  return (
    <>
      <QueryProblem query={query} />
      {evidence && <EvidenceView evidence={evidence} />}
      <div>
        <Button label={t('Open the run in Activity')} icon={Activity} run={openRun} />
      </div>
    </>
  );
}

export function EvidenceButton(step: Step): ReactNode {
  return (
    <div>
      <Button
        label={t('Show evidence')}
        icon={FileSearch}
        run={() => showDialog(<EvidenceDialog {...step} />)}
      />
    </div>
  );
}

function EvidenceDialog({ goal, fence, title }: Step): ReactNode {
  const query = useResult({ id: goal, fence });
  const result = query.data?.result;
  return (
    <Dialog title={title} size="large">
      <section className="dialog-body fields" aria-label={t('Details')} tabIndex={0}>
        <QueryProblem query={query} />
        {result && <p className="selectable">{result.text}</p>}
        {result && <TurnEvidence entry={result} />}
      </section>
      <div className="dialog-footer">
        <Button label={t('Close')} run={useClose()} />
      </div>
    </Dialog>
  );
}
