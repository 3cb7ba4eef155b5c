import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { t } from '../../core/i18n/index.ts';
import { api } from '../bridge/api.ts';
import { Gradually } from '../components/gradually.tsx';
import { Empty, Scroller, Section } from '../components/layout.tsx';
import { QueryProblem } from '../components/notice.tsx';
import { liveQuery } from '../data/live-query.ts';
import { ItemResult } from '../work/item.tsx';
import type { ResultsProps } from './views.tsx';

const useResults = liveQuery((id: string) => api('loop.results', { id, limit: 50 }), { topics: ['runs'] });

interface Props extends ResultsProps {
  readonly title: string;
  readonly empty: { readonly icon: LucideIcon; readonly title: string; readonly text: string };
}

/** A loop's results as Activity shows them, the newest first and open. */
export function LatestResults({ loop, title, empty }: Props): ReactNode {
  const query = useResults(loop.id);
  if (query.data?.length === 0) return <Empty {...empty} />;
  // A rehearsed result that a later run sent is in both runs.
  const items = query.data?.filter(
    (item, index, all) =>
      all.findIndex(({ key, revision }) => key === item.key && revision === item.revision) === index,
  );
  return (
    <Scroller label={t('Results')}>
      <QueryProblem query={query} />
      <Section title={title}>
        <div className="panel">
          <Gradually>
            {items?.map((item, index) => (
              <ItemResult key={`${item.run}/${item.key}`} item={item} startsOpen={index === 0} />
            ))}
          </Gradually>
        </div>
      </Section>
    </Scroller>
  );
}
