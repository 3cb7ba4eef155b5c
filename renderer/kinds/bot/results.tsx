import { AlarmClock, ChevronRight, MessagesSquare, X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Button as Pressable } from 'react-aria-components';
import type { BotView, ThreadView } from '../../../core/api/bots.ts';
import { t } from '../../../core/i18n/index.ts';
import { api } from '../../bridge/api.ts';
import { Button } from '../../components/button.tsx';
import { Empty, Scroller, Section } from '../../components/layout.tsx';
import { QueryProblem } from '../../components/notice.tsx';
import { RowContent } from '../../components/row.tsx';
import { dotted, moment } from '../../words/format.ts';
import type { ResultsProps } from '../views.tsx';
import { useBot, useThreads } from './queries.ts';
import { Thread } from './thread.tsx';
import './bot.css';

export default function Conversations({ loop }: ResultsProps): ReactNode {
  const query = useThreads(loop.id);
  const bot = useBot(loop.id).data;
  if (query.data?.length === 0) {
    const text = t('What it hears appears here, with why each message woke it or did not.');
    return <Empty icon={MessagesSquare} title={t('It has heard nothing yet')} text={text} />;
  }
  return (
    <Scroller label={t('Threads')}>
      <QueryProblem query={query} />
      {bot && bot.reminders.length > 0 && <Reminders bot={bot} />}
      {bot && query.data && (
        <Section title={t('Recent threads')}>
          <div className="panel">
            {query.data.map((view) => (
              <ThreadRow key={`${view.channel}/${view.thread}`} bot={bot} view={view} />
            ))}
          </div>
        </Section>
      )}
    </Scroller>
  );
}

function Reminders({ bot }: { bot: BotView }): ReactNode {
  return (
    <Section title={t('Reminders')}>
      <ul className="panel">
        {bot.reminders.map(({ channel, thread, at, person, about }) => (
          <li key={`${channel}/${thread}`} className="bot-line">
            <RowContent
              lead={<AlarmClock />}
              title={about}
              note={dotted(moment(at), placeName(bot, channel), person.name)}
            />
            <Button
              label={t('Cancel the reminder')}
              icon={X}
              iconOnly
              look="quiet"
              run={() => api('bot.cancelReminder', { id: bot.id, channel, thread })}
            />
          </li>
        ))}
      </ul>
    </Section>
  );
}

function ThreadRow({ bot, view }: { bot: BotView; view: ThreadView }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const { channel, thread, first, last } = view;
  // Direct messages are one endless thread, whose opening says nothing about them.
  const { text, sender, verdict = '' } = last.isDirect ? last : first;
  return (
    <div>
      <Pressable className="row" aria-expanded={isOpen} onPress={() => setOpen(!isOpen)}>
        <RowContent
          lead={<ChevronRight className="fold-arrow" />}
          title={text || verdict}
          note={dotted(last.isDirect ? t('Direct message') : placeName(bot, channel), sender.name)}
          aside={moment(last.at)}
        />
      </Pressable>
      {isOpen && <Thread id={bot.id} channel={channel} thread={thread} />}
    </div>
  );
}

function placeName({ owner, channels }: BotView, channel: string): string {
  if (channel === owner?.channel) return t('Direct message');
  const admitted = channels.find(({ id }) => id === channel);
  return admitted ? `#${admitted.name}` : t('Another channel');
}
