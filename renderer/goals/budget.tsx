import type { ReactNode } from 'react';
import { Label, Meter } from 'react-aria-components';
import type { BudgetView } from '../../core/api/goals.ts';
import { t } from '../../core/i18n/index.ts';
import { Section } from '../components/layout.tsx';
import { compact } from '../words/format.ts';

const NEARLY_SPENT = 0.8;

export function Budget({ budget }: { budget: BudgetView }): ReactNode {
  return (
    <Section title={t('Budget')}>
      <div className="panel budget">
        <Part label={t('Turns')} {...budget.turns} />
        <Part label={t('Tokens')} {...budget.tokens} />
        <Part label={t('Hours today')} {...budget.hoursToday} />
      </div>
    </Section>
  );
}

function Part({ label, used, most }: { label: string; used: number; most?: number }): ReactNode {
  const figure = (
    <span className="budget-figure">
      {compact(used)}
      {most !== undefined && <span className="muted small"> / {compact(most)}</span>}
    </span>
  );
  if (most === undefined) {
    return (
      <div>
        <span className="muted small">{label}</span>
        {figure}
        <span className="muted small">{t('No limit')}</span>
      </div>
    );
  }
  const share = Math.min(used / most, 1);
  return (
    <Meter value={used} maxValue={most} valueLabel={`${compact(used)} / ${compact(most)}`}>
      <Label className="muted small">{label}</Label>
      {figure}
      <span className="meter" data-tone={share >= NEARLY_SPENT ? 'attention' : 'running'}>
        <span className="meter-fill" style={{ width: `${share * 100}%` }} />
      </span>
    </Meter>
  );
}
