import { Inbox } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { t } from '../../../core/i18n/index.ts';
import { mailOf } from '../../../core/loops/inbox.ts';
import { api } from '../../bridge/api.ts';
import { Gradually } from '../../components/gradually.tsx';
import { Empty, Fold, Scroller, Section } from '../../components/layout.tsx';
import { QueryProblem } from '../../components/notice.tsx';
import { liveQuery } from '../../data/live-query.ts';
import { Select } from '../../forms/inputs.tsx';
import { dotted } from '../../words/format.ts';
import { DigestView } from '../../work/effect.tsx';
import type { ResultsProps } from '../views.tsx';
import { MailRow } from './mail-row.tsx';

const useResults = liveQuery((id: string) => api('loop.results', { id, limit: 200 }), {
  topics: ['runs', 'review'],
});

export default function InboxResults({ loop }: ResultsProps): ReactNode {
  const query = useResults(loop.id);
  const [category, setCategory] = useState('');
  // A message that was rehearsed and later written is in two runs.
  const items = (query.data ?? []).filter(
    (item, index, all) => all.findIndex(({ key }) => key === item.key) === index,
  );
  const digest = items.find(({ outcome }) => outcome === 'briefed');
  const mails = items.filter((item) => mailOf(item));
  const categories = new Set([...mails.map((item) => mailOf(item)?.category ?? '').toSorted(), category]);

  if (query.data?.length === 0)
    return (
      <Empty
        icon={Inbox}
        title={t('No mail sorted yet')}
        text={t('It appears here after a run finds unread mail.')}
      />
    );
  const filter = (
    <Select
      label={t('Category')}
      layout="bare"
      value={category}
      choices={[
        { value: '', label: t('All categories') },
        ...[...categories].filter(Boolean).map((name) => ({ value: name, label: name })),
      ]}
      onChange={setCategory}
    />
  );
  return (
    <Scroller label={t('Results')}>
      <QueryProblem query={query} />
      {digest?.briefing && (
        <Fold summary={dotted(t('Latest digest'), digest.reference)} isOpen={mails.length === 0}>
          <div className="panel">
            <DigestView digest={digest.briefing} />
          </div>
        </Fold>
      )}
      {mails.length > 0 && (
        <Section title={t('Recent mail')} actions={filter}>
          <div className="panel mail-list">
            <Gradually>
              {mails
                .filter((item) => !category || mailOf(item)?.category === category)
                .map((item) => (
                  <MailRow key={item.key} item={item} />
                ))}
            </Gradually>
          </div>
        </Section>
      )}
    </Scroller>
  );
}
