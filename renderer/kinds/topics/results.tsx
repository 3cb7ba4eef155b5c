import { Telescope } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { t } from '../../../core/i18n/index.ts';
import { researchOf } from '../../../core/loops/topics.ts';
import { api } from '../../bridge/api.ts';
import { Gradually } from '../../components/gradually.tsx';
import { Empty, Scroller, Section } from '../../components/layout.tsx';
import { QueryProblem } from '../../components/notice.tsx';
import { liveQuery } from '../../data/live-query.ts';
import { Select } from '../../forms/inputs.tsx';
import { moment } from '../../words/format.ts';
import type { ResultsProps } from '../views.tsx';
import { Briefing } from './briefing.tsx';

const useResults = liveQuery((id: string) => api('loop.results', { id, limit: 200 }), { topics: ['runs'] });

export default function TopicsResults({ loop }: ResultsProps): ReactNode {
  const query = useResults(loop.id);
  const [topic, setTopic] = useState('');
  const items = query.data ?? [];
  // A renamed topic goes by its newest name, also over its older briefings.
  const names = new Map(items.toReversed().map(({ key, title }) => [key, title]));

  if (query.data?.length === 0) {
    return (
      <Empty
        icon={Telescope}
        title={t('No briefings yet')}
        text={t('They appear here after the first run.')}
      />
    );
  }
  const filter = names.size > 1 && (
    <Select
      label={t('Topic')}
      layout="bare"
      value={topic}
      choices={[
        { value: '', label: t('All topics') },
        ...[...names].map(([value, label]) => ({ value, label })),
      ]}
      onChange={setTopic}
    />
  );
  return (
    <Scroller label={t('Results')}>
      <QueryProblem query={query} />
      <Section title={t('Briefings')} actions={filter}>
        <Gradually>
          {items.map((item) => {
            const research = researchOf(item);
            if (!research || (topic && item.key !== topic)) return null;
            const hasNews = research.stories.length > 0;
            return (
              <article key={`${item.run}/${item.key}`} className="panel">
                <div className="panel-body stack">
                  <header className="briefing-header">
                    <h4>{names.get(item.key)}</h4>
                    <span className="grow muted">{item.summary}</span>
                    <time className="small muted" dateTime={research.at}>
                      {moment(research.at)}
                    </time>
                  </header>
                  {hasNews && <Briefing research={research} />}
                </div>
              </article>
            );
          })}
        </Gradually>
      </Section>
    </Scroller>
  );
}
