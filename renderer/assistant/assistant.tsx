import { MessageCircle, SquarePen, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { isUnderWay } from '../../core/api/assistant.ts';
import { t } from '../../core/i18n/index.ts';
import { useCommands, type Command } from '../app/commands.ts';
import { api } from '../bridge/api.ts';
import { Button } from '../components/button.tsx';
import { confirm } from '../components/dialogs.tsx';
import { Glyph } from '../components/glyph.tsx';
import { Empty } from '../components/layout.tsx';
import { QueryProblem } from '../components/notice.tsx';
import { RowContent } from '../components/row.tsx';
import { SelectList } from '../components/select-list.tsx';
import { moment } from '../words/format.ts';
import './assistant.css';
import { Composer, focusComposer } from './composer.tsx';
import { ask, NEW, useAssistant, useConversation, useConversations } from './store.ts';
import { Transcript } from './transcript.tsx';

export default function Assistant(): ReactNode {
  const chosen = useAssistant((now) => now.chosen);
  const list = useConversations();
  const query = useConversation(chosen);
  const conversation = query.problem ? undefined : query.data;
  const start: Command = { label: t('New conversation'), icon: SquarePen, run: startNew };
  const remove = conversation && removeCommand(conversation.id);
  useCommands([start, remove]);

  return (
    <div className="split">
      <div className="split-list conversations">
        <div className="conversations-header">
          <Button {...start} />
          {remove && <Button {...remove} look="quiet" iconOnly />}
        </div>
        <QueryProblem query={list} />
        {list.data && list.data.length > 0 && (
          <SelectList
            label={t('Conversations')}
            rows={list.data}
            selectedId={chosen}
            onSelect={(id) => useAssistant.setState({ chosen: id })}
          >
            {({ title, updatedAt, isBusy }) => (
              <RowContent
                lead={isBusy ? <Glyph tone="running" /> : <MessageCircle className="muted" />}
                title={title}
                note={moment(updatedAt)}
              />
            )}
          </SelectList>
        )}
      </div>
      <div className="detail">
        {chosen === NEW ? (
          <Opening />
        ) : (
          <Transcript key={chosen} exchanges={conversation?.exchanges ?? []}>
            <QueryProblem query={query} />
          </Transcript>
        )}
        <Composer
          id={chosen}
          agent={conversation?.agent}
          isBusy={conversation?.exchanges.some(isUnderWay) ?? false}
        />
      </div>
    </div>
  );
}

function Opening(): ReactNode {
  const examples = [t('Which accounts are connected?'), t('What did my loops do this morning?')];
  return (
    <Empty
      icon={MessageCircle}
      title={t('Ask about your loops')}
      text={t(
        'It can also offer to run or pause a loop, work an issue or add a loop. Nothing happens until you confirm.',
      )}
    >
      <div className="examples">
        {examples.map((question) => (
          <Button key={question} label={question} run={() => ask(NEW, question).then(focusComposer)} />
        ))}
      </div>
    </Empty>
  );
}

function startNew(): void {
  useAssistant.setState({ chosen: NEW });
  focusComposer();
}

function removeCommand(id: string): Command {
  async function remove(): Promise<void> {
    useAssistant.setState({ chosen: NEW });
    await api('assistant.remove', { id });
  }
  const question = {
    title: t('Delete this conversation?'),
    text: t('Its messages and open cards go. What you confirmed stays.'),
    label: t('Delete'),
    run: remove,
  };
  return { label: t('Delete conversation…'), icon: Trash2, run: () => confirm(question) };
}
