import type { ReactNode } from 'react';
import { t } from '../../core/i18n/index.ts';
import { Scroller } from '../components/layout.tsx';
import { Markdown } from '../components/markdown.tsx';
import { QueryProblem } from '../components/notice.tsx';
import type { Query } from '../data/live-query.ts';

/** A loop's or a goal's PROGRESS.md, and where it is. */
export function ProgressFile({ query }: { query: Query<{ path: string; text: string }> }): ReactNode {
  return (
    <Scroller label={t('Progress')}>
      <QueryProblem query={query} />
      {query.data && (
        <>
          <div className="keeps-lines">
            <Markdown text={query.data.text || t('It is written after the first run.')} />
          </div>
          <code className="muted small selectable">{query.data.path}</code>
        </>
      )}
    </Scroller>
  );
}
