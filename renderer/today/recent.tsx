import type { ReactNode } from 'react';
import type { RunSummary } from '../../core/api/runs.ts';
import { DAY, instant } from '../../core/basics.ts';
import { t } from '../../core/i18n/index.ts';
import { RunRow } from '../activity/run-row.tsx';
import { go } from '../app/navigation.ts';
import { api } from '../bridge/api.ts';
import { Button } from '../components/button.tsx';
import { Glyph } from '../components/glyph.tsx';
import { Section } from '../components/layout.tsx';
import { Link } from '../components/link.tsx';
import { QueryProblem } from '../components/notice.tsx';
import { RowLink } from '../components/row.tsx';
import { liveQuery, type Query } from '../data/live-query.ts';
import { useGoalBehind, useRun } from '../data/queries.ts';
import { itemState } from '../words/states.ts';

const SHOWN = 6;
const ITEMS_SHOWN = 10;

const useEnded = liveQuery(
  (since: string) => api('run.list', { since, status: ['done', 'failed', 'stopped', 'skipped'], limit: 500 }),
  { topics: ['runs'], keepPrevious: true },
);

const hasItems = ({ outcomes }: RunSummary): boolean => Object.values(outcomes).some(Boolean);
const isEventful = (run: RunSummary): boolean => run.status === 'failed' || hasItems(run);

export function useRecentRuns(today: Date): Query<RunSummary[]> {
  return useEnded(instant(today.getTime() - DAY));
}

export function Recent({ today }: { today: Date }): ReactNode {
  const query = useRecentRuns(today);
  const goalBehind = useGoalBehind();
  // Of a goal's many turns, the newest stands for all.
  const ended = query.data?.filter(
    (run, _, all) => !goalBehind(run.loop) || run === all.find(({ loop }) => loop === run.loop),
  );
  // A loop that looks every few minutes must not push the night's real work off the page.
  const runs = ended?.toSorted((a, b) => Number(isEventful(b)) - Number(isEventful(a))) ?? [];
  const seeAll = runs.length > SHOWN && (
    <Button label={t('See all')} look="quiet" run={() => go({ screen: 'activity' })} />
  );

  return (
    <Section title={t('Since yesterday')} actions={seeAll}>
      <QueryProblem query={query} />
      {query.data?.length === 0 && <p className="calm">{t('No loop has finished a run.')}</p>}
      {runs.length > 0 && (
        <div className="panel">
          {runs.slice(0, SHOWN).map((run) => (
            <div key={run.id}>
              <RowLink to={{ screen: 'activity', id: run.id }}>
                <RunRow run={run} />
              </RowLink>
              {hasItems(run) && <Items run={run.id} />}
            </div>
          ))}
        </div>
      )}
    </Section>
  );
}

function Items({ run }: { run: string }): ReactNode {
  const items = useRun(run).data?.items ?? [];
  const more = items.length - ITEMS_SHOWN;
  return (
    <ul className="recent-items">
      {items.slice(0, ITEMS_SHOWN).map((item) => {
        const { tone, word } = itemState(item);
        return (
          <li key={item.key}>
            <Glyph tone={tone} />
            <span className="clip selectable">{item.title}</span>
            <span className="grow clip muted small">
              <Link url={item.url}>{item.reference}</Link>
            </span>
            <span className="muted small">{t(word)}</span>
          </li>
        );
      })}
      {more > 0 && <li className="muted small">{t('And {{count}} more.', { count: more })}</li>}
    </ul>
  );
}
