import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { IMPORT_OFFER } from '../../core/api/moving-in.ts';
import type { Status } from '../../core/api/status.ts';
import { t } from '../../core/i18n/index.ts';
import { go } from '../app/navigation.ts';
import { api } from '../bridge/api.ts';
import { Button } from '../components/button.tsx';
import { Glyph } from '../components/glyph.tsx';
import { Section } from '../components/layout.tsx';
import { ProblemNotice, QueryProblem } from '../components/notice.tsx';
import { RowLink } from '../components/row.tsx';
import { useAgents, useCards } from '../data/queries.ts';
import { ImportOffer } from '../moving-in/import-offer.tsx';
import { CardRow } from '../review/card-row.tsx';
import { RemedyButton } from '../work/remedy-button.tsx';

const SHOWN = 4;

export function NeedsYou({ status }: { status: Status }): ReactNode {
  const query = useCards();
  const cards = query.data ?? [];
  const { alerts, reviewCount } = status;
  const broken = status.loops.filter(
    ({ problem }) => problem && alerts.every((alert) => alert.problem.message !== problem.message),
  );
  const seeAll = cards.length > SHOWN && (
    <Button
      label={t('See all {{count}}', { count: cards.length })}
      look="quiet"
      run={() => go({ screen: 'review' })}
    />
  );

  return (
    <Section title={t('Needs you')} actions={seeAll}>
      <QueryProblem query={query} />
      <ImportOffer />
      {alerts.some(({ problem }) => problem.agent && problem.kind === 'signed-out') && <LookAtAgents />}
      {alerts
        .filter(({ key }) => key !== IMPORT_OFFER)
        .map(({ key, loop, problem }) => (
          <ProblemNotice key={key} problem={problem}>
            <RemedyButton problem={problem} loop={loop} />

            <Button
              label={t('Dismiss')}
              icon={X}
              iconOnly
              look="quiet"
              run={() => api('alert.dismiss', { key })}
            />
          </ProblemNotice>
        ))}
      {broken.map(({ id, problem }) => (
        <ProblemNotice key={id} problem={problem}>
          <Button label={t('Open loop')} run={() => go({ screen: 'loops', id })} />
        </ProblemNotice>
      ))}
      {cards.length > 0 && (
        <div className="panel">
          {cards.slice(0, SHOWN).map((card) => (
            <RowLink key={card.id} to={{ screen: 'review', id: card.id }}>
              <CardRow card={card} />
            </RowLink>
          ))}
        </div>
      )}
      {alerts.length + broken.length + cards.length + reviewCount === 0 && (
        <p className="calm">
          <Glyph tone="good" />
          {t('Nothing is waiting for you.')}
        </p>
      )}
    </Section>
  );
}

/** Finding that an agent has been signed in since takes its alert away. */
function LookAtAgents(): ReactNode {
  useAgents();
  return null;
}
