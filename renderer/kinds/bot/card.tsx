import type { ReactNode } from 'react';
import type { BotMatter } from '../../../core/bots/requests.ts';
import { t } from '../../../core/i18n/index.ts';
import { Facts, Section } from '../../components/layout.tsx';
import { Link } from '../../components/link.tsx';
import { CardDetail } from '../../review/card-detail.tsx';
import type { CardProps } from '../views.tsx';
import { Message } from './message.tsx';
import './bot.css';

type Matter<Type> = Extract<BotMatter, { type: Type }>;

export default function BotCard({ card }: CardProps): ReactNode {
  const { bot: matter, reason } = card;
  // A reply that waits for approval is an ordinary held write.
  if (!matter) return <CardDetail card={card} />;
  return (
    <CardDetail card={card}>
      {matter.type === 'channel' && <Invitation reason={reason} />}
      {matter.type === 'change' && <Change {...matter} />}
      {matter.type === 'unanswered' && <Unanswered {...matter} />}
    </CardDetail>
  );
}

function Invitation({ reason }: { reason: string }): ReactNode {
  return (
    <>
      <p className="lede">{reason}</p>
      <Section title={t('What approval grants')}>
        <p>
          {t(
            'Mentions there wake it. It can repeat its instructions and the repositories that it may read, and never your mail, calendar or other threads.',
          )}
        </p>
      </Section>
    </>
  );
}

/** The asker's words stand apart from Loop X's own. */
function Change({ askedBy, project, details, url }: Matter<'change'>): ReactNode {
  return (
    <>
      <Facts
        rows={[
          [t('Asked by'), askedBy],
          [t('Repository'), project.path],
          [t('Thread'), url && <Link url={url}>{t('Open in chat')}</Link>],
        ]}
      />
      <Section title={t('The request, as the bot wrote it down')}>
        <p className="panel panel-body pre-wrap selectable bot-words">{details}</p>
      </Section>
      <Section title={t('What approval grants')}>
        <p>
          {t(
            'Your “Assigned issues” loop works on these words and no others, with its checks and its reviewer. The thread then gets the link.',
          )}
        </p>
      </Section>
    </>
  );
}

function Unanswered({ count, messages }: Matter<'unanswered'>): ReactNode {
  return (
    <div className="stack">
      <p className="muted">
        {t('The bot will not come back to these by itself. Mention it again, or answer them yourself.')}
      </p>
      <ul className="panel">
        {messages.toReversed().map((message, index) => (
          <Message key={index} {...message} />
        ))}
      </ul>
      {count > messages.length && (
        <p className="muted small">{t('These are the newest {{count}}.', { count: messages.length })}</p>
      )}
    </div>
  );
}
