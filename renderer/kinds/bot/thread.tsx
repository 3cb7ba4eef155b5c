import { Activity } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ChatPlace } from '../../../core/capabilities/chat.ts';
import { t } from '../../../core/i18n/index.ts';
import { go } from '../../app/navigation.ts';
import { Button } from '../../components/button.tsx';
import { QueryProblem } from '../../components/notice.tsx';
import { Message } from './message.tsx';
import { useThread } from './queries.ts';

export function Thread({ id, channel, thread }: ChatPlace & { id: string }): ReactNode {
  const query = useThread({ id, channel, thread });
  return (
    <div className="bot-thread">
      <QueryProblem query={query} />
      <ul>
        {query.data?.map(({ id: key, sender, run, verdict, ...message }) => (
          <Message key={key} {...message} from={sender.name} why={sender.kind === 'self' ? '' : verdict}>
            {run && (
              <Button
                label={t('Show the run')}
                icon={Activity}
                iconOnly
                look="quiet"
                run={() => go({ screen: 'activity', id: run })}
              />
            )}
          </Message>
        ))}
      </ul>
    </div>
  );
}
