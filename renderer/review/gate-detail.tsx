import { Target } from 'lucide-react';
import type { ReactNode } from 'react';
import type { GateView } from '../../core/api/goals.ts';
import type { ReviewCard } from '../../core/api/review.ts';
import { t } from '../../core/i18n/index.ts';
import { useCommands } from '../app/commands.ts';
import { go } from '../app/navigation.ts';
import { Button } from '../components/button.tsx';
import { StateLabel } from '../components/glyph.tsx';
import { Detail, Scroller } from '../components/layout.tsx';
import { Budget } from '../goals/budget.tsx';
import { GateCard } from '../goals/gate.tsx';
import { useGoal } from '../goals/store.ts';
import { CARDS } from '../words/states.ts';

export function GateDetail({ card, gate }: { card: ReviewCard; gate: GateView }): ReactNode {
  const goal = useGoal(gate.goal).data;
  const open = { label: t('Open goal'), icon: Target, run: () => go({ screen: 'goals', id: gate.goal }) };
  useCommands([open]);
  return (
    <Detail
      title={card.title}
      note={
        <>
          <StateLabel {...CARDS.gate} />
          <span>{goal && t('{{done}} of {{of}} verified', goal.progress)}</span>
        </>
      }
      actions={<Button {...open} />}
    >
      <Scroller label={t('Details')}>
        <GateCard gate={gate} goal={goal} hasKeys />
        {goal && <Budget budget={goal.budget} />}
      </Scroller>
    </Detail>
  );
}
