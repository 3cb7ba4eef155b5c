import { Activity, Search } from 'lucide-react';
import type { ReactNode } from 'react';
import { Input, SearchField } from 'react-aria-components';
import type { LoopView } from '../../core/api/loops.ts';
import { t } from '../../core/i18n/index.ts';
import { go, useNavigation, useSelection } from '../app/navigation.ts';
import { Button } from '../components/button.tsx';
import { Empty } from '../components/layout.tsx';
import { QueryProblem } from '../components/notice.tsx';
import { SelectList } from '../components/select-list.tsx';
import { Select } from '../forms/inputs.tsx';
import { LoopFilter } from './loop-filter.tsx';
import { RunDetailView } from './run-detail.tsx';
import { RunRow } from './run-row.tsx';
import { NO_FILTER, useActivity, useRuns, type Filter } from './store.ts';

export function History({ loops }: { loops: readonly LoopView[] }): ReactNode {
  const { search, loop, status, pages } = useActivity();
  const query = useRuns({ search: search.trim(), loop, status, pages });
  const { data } = query;
  const runs = data?.runs ?? [];
  const selected = useSelection('activity', runs);
  const chosen = useNavigation((now) => now.chosen.activity);
  // A run that was linked to may be older than the pages that are loaded, or newer.
  const shown = data?.isFiltered ? selected?.id : (chosen ?? selected?.id);

  if (data && !data.isFiltered && !shown && !search) {
    return (
      <Empty
        icon={Activity}
        title={t('No runs yet')}
        text={t('Every run is recorded here, with what it read, did and wrote.')}
      >
        <Button label={t('Go to Loops')} run={() => go({ screen: 'loops' })} />
      </Empty>
    );
  }
  return (
    <div className="split">
      <div className="split-list">
        <div className="filters">
          <SearchField
            className="search"
            aria-label={t('Search history')}
            value={search}
            onChange={(text) => useActivity.setState({ search: text, pages: 1 })}
          >
            <Search />
            <Input className="input" placeholder={t('Search history')} maxLength={200} />
          </SearchField>
          <LoopFilter loops={loops} />
          <Select<Filter['status']>
            label={t('Result')}
            layout="bare"
            value={status}
            choices={[
              { value: 'all', label: t('Any result') },
              { value: 'open', label: t('Under way') },
              { value: 'done', label: t('Done') },
              { value: 'failed', label: t('Failed') },
              { value: 'passed', label: t('Skipped or stopped') },
            ]}
            onChange={(next) => useActivity.setState({ status: next, pages: 1 })}
          />
        </div>
        <QueryProblem query={query} />
        {runs.length > 0 && (
          <SelectList
            label={t('Runs')}
            rows={runs}
            selectedId={shown}
            onSelect={(id) => go({ screen: 'activity', id })}
            onEnd={() => data?.hasMore && useActivity.setState({ pages: data.pages + 1 })}
          >
            {(run) => <RunRow run={run} />}
          </SelectList>
        )}
      </div>
      {shown && <RunDetailView key={shown} id={shown} />}
      {!shown && data?.isFiltered && (
        <Empty icon={Search} title={t('No run matches')} text={t('Try other words, or another filter.')}>
          <Button label={t('Clear filters')} run={() => useActivity.setState(NO_FILTER)} />
        </Empty>
      )}
    </div>
  );
}
