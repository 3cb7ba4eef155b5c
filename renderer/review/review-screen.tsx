import { Inbox } from 'lucide-react';
import { Fragment, type ReactNode } from 'react';
import type { Status } from '../../core/api/status.ts';
import { BOT_KIND } from '../../core/bots/settings.ts';
import { t } from '../../core/i18n/index.ts';
import { go, useSelection } from '../app/navigation.ts';
import { Button } from '../components/button.tsx';
import { Keys } from '../components/keys.tsx';
import { Empty, Page } from '../components/layout.tsx';
import { QueryProblem } from '../components/notice.tsx';
import { SelectList } from '../components/select-list.tsx';
import { useCards } from '../data/queries.ts';
import { ownCardView } from '../kinds/views.tsx';
import { moment } from '../words/format.ts';
import { CardDetail } from './card-detail.tsx';
import { CardRow } from './card-row.tsx';
import { GateDetail } from './gate-detail.tsx';

export function ReviewScreen({ status }: { status: Status }): ReactNode {
  const query = useCards();
  const cards = query.data ?? [];
  const card = useSelection('review', cards);

  return (
    <Page title={t('Review')} note={card && t('{{count}} waiting', { count: cards.length })}>
      <QueryProblem query={query} />
      {query.data?.length === 0 && status.reviewCount === 0 && (
        <Empty icon={Inbox} title={t('Nothing to review')} text={nextRun(status)}>
          <Button label={t('Go to Loops')} run={() => go({ screen: 'loops' })} />
        </Empty>
      )}
      {card && (
        <div className="split">
          <div className="split-list">
            <SelectList
              label={t('Waiting for you')}
              rows={cards}
              selectedId={card.id}
              onSelect={(id) => go({ screen: 'review', id })}
            >
              {(row) => <CardRow card={row} />}
            </SelectList>
            <p className="hints" aria-hidden>
              <Keys keys="j+k" /> <span className="grow">{t('Move')}</span>
              <Keys keys="mod+enter" /> {card.kind === 'held' ? t('Approve') : t('Decide')}
            </p>
          </div>
          <Fragment key={card.id}>
            {(card.gate && <GateDetail card={card} gate={card.gate} />) ||
              (card.kind !== 'undelivered' &&
                ownCardView(card.bot ? BOT_KIND : (card.item ?? card.items?.[0])?.detail?.kind, {
                  card,
                })) || <CardDetail card={card} />}
          </Fragment>
        </div>
      )}
    </Page>
  );
}

function nextRun({ loops, paused }: Status): string {
  const [next] = loops
    .flatMap(({ title, nextAt, ...loop }) => (nextAt && !loop.paused ? { title, nextAt } : []))
    .toSorted((a, b) => a.nextAt.localeCompare(b.nextAt));
  if (paused || !next) return t('No run is scheduled.');
  return t('Next run: {{loop}}, {{when}}.', { loop: next.title, when: moment(next.nextAt) });
}
