import { GitPullRequest, RefreshCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { plural, t } from '../../../core/i18n/index.ts';
import {
  OFFER_LABELS,
  STATE_WORDS,
  troubleSentence,
  type ChangeList,
  type Offer,
  type OpenedChange,
} from '../../../core/loops/follow-up.ts';
import { go } from '../../app/navigation.ts';
import { api } from '../../bridge/api.ts';
import { Button } from '../../components/button.tsx';
import { StateLabel } from '../../components/glyph.tsx';
import { Empty, Figures, Scroller, Section } from '../../components/layout.tsx';
import { Link } from '../../components/link.tsx';
import { QueryProblem } from '../../components/notice.tsx';
import { toast } from '../../components/toasts.tsx';
import { liveQuery } from '../../data/live-query.ts';
import { dotted, moment, percent } from '../../words/format.ts';
import type { Tone } from '../../words/states.ts';
import type { ResultsProps } from '../views.tsx';
import './issues.css';

const TONES: Record<OpenedChange['state'], Tone> = {
  open: 'waiting',
  merged: 'good',
  closed: 'skipped',
  gone: 'skipped',
};

const useChanges = liveQuery((loop: string) => api('change.list', { loop }), { topics: ['runs'] });

export default function OpenedChanges({ loop }: ResultsProps): ReactNode {
  const query = useChanges(loop.id);
  const list = query.data;
  if (list?.changes.length === 0) {
    const text = t('Those that this loop opens appear here, with how many of them get merged.');
    return <Empty icon={GitPullRequest} title={t('No merge requests yet')} text={text} />;
  }
  return (
    <Scroller label={t('Results')}>
      <QueryProblem query={query} />
      {list && (
        <>
          <Figures
            figures={[
              [t('Merge rate'), list.mergeRate === null ? '–' : percent(list.mergeRate)],
              [t(STATE_WORDS.merged), `${list.merged}`],
              [t(STATE_WORDS.closed), `${list.closed}`],
              [t(STATE_WORDS.open), `${list.open}`],
            ]}
          />
          <Section
            title={t('Merge requests')}
            actions={
              list.open > 0 && <Button icon={RefreshCw} label={t('Check now')} run={() => check(loop.id)} />
            }
          >
            <ul className="panel">
              {list.changes.map((change) => (
                <ChangeRow key={change.id} change={change} />
              ))}
            </ul>
          </Section>
        </>
      )}
    </Scroller>
  );
}

function ChangeRow({ change }: { change: ChangeList['changes'][number] }): ReactNode {
  const { state, title, url, reference, origin, rounds, problem, offers } = change;
  const news = dotted(
    problem?.message,
    troubleSentence(change),
    offers.includes('rounds') && t('New comments are waiting.'),
  );
  return (
    <li className="opened-change">
      <div className="grow selectable">
        <p>{title}</p>
        <div className="cluster muted small">
          <p>
            <Link url={url}>{reference}</Link>
          </p>
          <p>
            {dotted(
              t('for {{origin}}', { origin }),
              rounds > 0 && plural(rounds, '{{count}} round of comments', '{{count}} rounds of comments'),
              moment(change.endedAt ?? change.openedAt),
            )}
          </p>
        </div>
        {news && (
          <div className="cluster news">
            <span>{news}</span>
            {offers.map((offer) => (
              <Button key={offer} label={t(OFFER_LABELS[offer])} run={() => allow(change, offer)} />
            ))}
          </div>
        )}
      </div>
      <StateLabel tone={news ? 'attention' : TONES[state]} word={STATE_WORDS[state]} />
    </li>
  );
}

async function check(loop: string): Promise<void> {
  const { run } = await api('change.check', { loop });
  if (run) go({ screen: 'activity', id: run.id });
  else toast(t('Nothing new.'));
}

async function allow({ loop, id }: OpenedChange, offer: Offer): Promise<void> {
  go({ screen: 'activity', id: (await api('change.allow', { loop, change: id, offer })).id });
}
