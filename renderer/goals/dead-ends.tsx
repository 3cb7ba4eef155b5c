import { Signpost } from 'lucide-react';
import type { ReactNode } from 'react';
import type { GoalView } from '../../core/api/goals.ts';
import { t } from '../../core/i18n/index.ts';
import { Chip, Empty, Scroller } from '../components/layout.tsx';
import { moment } from '../words/format.ts';
import { EvidenceButton } from './turn-evidence.tsx';
import { titlesOf } from './words.ts';

export function DeadEnds({ goal }: { goal: GoalView }): ReactNode {
  const text = t('What has failed is told to the later turns, so that they do not try it again.');
  if (goal.deadEnds.length === 0) return <Empty icon={Signpost} title={t('No dead ends')} text={text} />;

  const cards = goal.deadEnds.map(({ todo, approach, why, seenBy, at, fence }, index) => {
    const [title = todo] = titlesOf(goal, [todo]);
    return (
      <li key={index} className="panel dead-end">
        <div className="panel-header">
          <span className="grow clip strong">{title}</span>
          <Chip>{seenBy === 'loopx' ? t('Seen by Loop X') : t('An agent’s word')}</Chip>
        </div>
        <div className="panel-body">
          <p className="selectable">{approach}</p>
          <p className="muted pre-wrap selectable">{why}</p>
          <div className="cluster">
            <span className="grow muted small">{moment(at)}</span>
            {seenBy === 'loopx' && fence && <EvidenceButton goal={goal.id} fence={fence} title={title} />}
          </div>
        </div>
      </li>
    );
  });
  return (
    <Scroller label={t('Dead ends')}>
      <div className="stack">
        <p className="muted">{text}</p>
        <ul className="stack">{cards.toReversed()}</ul>
      </div>
    </Scroller>
  );
}
