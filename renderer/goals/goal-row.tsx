import type { ReactNode } from 'react';
import type { GoalSummary } from '../../core/api/goals.ts';
import { t } from '../../core/i18n/index.ts';
import { Glyph } from '../components/glyph.tsx';
import { RowContent } from '../components/row.tsx';
import { dotted } from '../words/format.ts';
import { goalState, isOver } from './words.ts';
import './goals.css';

export function GoalRow({ goal }: { goal: GoalSummary }): ReactNode {
  const { title, progress, top } = goal;
  const { tone, word } = goalState(goal);
  return (
    <RowContent
      lead={<Glyph tone={tone} />}
      title={title}
      note={dotted(t(word), !isOver(goal) && top?.title !== title && top?.title)}
      asideNote={
        <span className="goal-progress" role="img" aria-label={t('{{done}} of {{of}} verified', progress)}>
          {progress.done}/{progress.of}
          <span className="meter" data-tone="good">
            <span className="meter-fill" style={{ width: `${(progress.done / progress.of) * 100}%` }} />
          </span>
        </span>
      }
    />
  );
}
