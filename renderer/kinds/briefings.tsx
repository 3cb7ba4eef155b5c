import { Newspaper } from 'lucide-react';
import type { ReactNode } from 'react';
import { t } from '../../core/i18n/index.ts';
import { digestAsMarkdown } from '../../core/text/digest-markdown.ts';
import { api } from '../bridge/api.ts';
import { CopyButton } from '../components/copy-button.tsx';
import { Empty, Scroller, Section } from '../components/layout.tsx';
import { QueryProblem } from '../components/notice.tsx';
import { liveQuery } from '../data/live-query.ts';
import { DigestView } from '../work/effect.tsx';

const useResults = liveQuery((id: string) => api('loop.results', { id, limit: 30 }), { topics: ['runs'] });

/** The results of a loop whose items are each one briefing, newest first. `whenEmpty` says when the first comes. */
export function Briefings({ loop, whenEmpty }: { loop: string; whenEmpty: string }): ReactNode {
  const query = useResults(loop);
  if (query.data?.length === 0)
    return <Empty icon={Newspaper} title={t('No briefings yet')} text={whenEmpty} />;
  return (
    <Scroller label={t('Results')}>
      <QueryProblem query={query} />
      {query.data?.map(
        ({ run, key, reference, briefing }) =>
          briefing && (
            <Section
              key={`${run}/${key}`}
              title={reference}
              actions={<CopyButton label={t('Copy as Markdown')} text={digestAsMarkdown(briefing)} />}
            >
              <article className="panel">
                <DigestView digest={briefing} />
              </article>
            </Section>
          ),
      )}
    </Scroller>
  );
}
