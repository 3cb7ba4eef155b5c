import { memo, type MouseEvent, type ReactNode } from 'react';
import type { RunLink } from '../../core/api/assistant.ts';
import { withCitations } from '../../core/assistant/citations.ts';
import { t } from '../../core/i18n/index.ts';
import { showRun } from '../activity/store.ts';
import { Fold } from '../components/layout.tsx';
import { OwnLinks } from '../components/link.tsx';
import { Markdown } from '../components/markdown.tsx';
import { useLoopTitle } from '../data/queries.ts';
import { dotted, moment } from '../words/format.ts';

interface Props {
  readonly answer: string;
  readonly runs: readonly RunLink[];
}

const anchor = (index: number): string => `#run-${index}`;

/** An address could carry off what the agent has read, so the only live ones are main's runs, in code's words. */
function AnswerText({ answer, runs }: Props): ReactNode {
  const text = withCitations(answer, runs, (index) => `[run](${anchor(index)})`, t('(unverified)'));
  function link(url: string | undefined): ReactNode {
    const run = runs.find(({ isCited }, index) => isCited && url === anchor(index));
    return run && <RunChip run={run} />;
  }
  return (
    <OwnLinks value={link}>
      <Markdown text={text} />
    </OwnLinks>
  );
}

/** While one answer streams, the earlier ones are not parsed again. */
export const Answer = memo(
  AnswerText,
  (old, now) => old.answer === now.answer && old.runs.length === now.runs.length,
);

export function OtherRuns({ runs }: Pick<Props, 'runs'>): ReactNode {
  const others = runs.filter(({ isCited }) => !isCited);
  if (others.length === 0) return null;
  return (
    <Fold
      summary={others.length < runs.length ? t('Other runs that it looked at') : t('Runs that it looked at')}
    >
      <div className="cluster tight">
        {others.map((run) => (
          <RunChip key={run.id} run={run} />
        ))}
      </div>
    </Fold>
  );
}

function RunChip({ run }: { run: RunLink }): ReactNode {
  const loopTitle = useLoopTitle();
  function open(event: MouseEvent): void {
    event.preventDefault();
    showRun(run.id);
  }
  return (
    <a className="run-chip" href="#run" draggable={false} onClick={open}>
      {dotted(loopTitle(run.loop), moment(run.createdAt))}
    </a>
  );
}
