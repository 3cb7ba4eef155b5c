import { Hash, Plus, RefreshCw, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { BotView } from '../../../core/api/bots.ts';
import { Level, type AdmittedChannel } from '../../../core/bots/seat.ts';
import { phrase, t } from '../../../core/i18n/index.ts';
import { api } from '../../bridge/api.ts';
import { Button } from '../../components/button.tsx';
import { confirm, Dialog, showDialog, useClose } from '../../components/dialogs.tsx';
import { Section } from '../../components/layout.tsx';
import { QueryProblem, Working } from '../../components/notice.tsx';
import { attempt } from '../../components/toasts.tsx';
import { Select } from '../../forms/inputs.tsx';
import { useBot, useJoinedChannels } from './queries.ts';

const LEVELS: Readonly<Record<Level, string>> = {
  all: phrase('Every message'),
  mentions: phrase('Mentions'),
  nothing: phrase('Muted'),
};

export function Channels({ bot: { id, channels } }: { bot: BotView }): ReactNode {
  const admit = () => showDialog(<AdmitDialog id={id} />);
  return (
    <Section
      title={t('Channels')}
      actions={<Button label={t('Admit a channel…')} icon={Plus} look="quiet" run={admit} />}
    >
      {channels.length > 0 ? (
        <ul className="panel">
          {channels.map((channel) => (
            <ChannelRow key={channel.id} id={id} channel={channel} />
          ))}
        </ul>
      ) : (
        <p className="calm">{t('No channel is admitted, so it answers only your direct messages.')}</p>
      )}
    </Section>
  );
}

function ChannelRow({ id, channel }: { id: string; channel: AdmittedChannel }): ReactNode {
  const values = { channel: channel.name };
  const target = { id, channel: channel.id };
  const dismiss = () =>
    confirm({
      title: t('Dismiss it from #{{channel}}?', values),
      text: t('It stops answering there, and forgets what was said.'),
      label: t('Remove'),
      run: () => api('bot.dismiss', target),
    });
  return (
    <li className="bot-line">
      <Hash />
      <span className="grow clip strong">{channel.name}</span>
      <Select<Level>
        label={t('What wakes it in #{{channel}}', values)}
        layout="bare"
        value={channel.level}
        choices={Level.options.map((value) => ({ value, label: t(LEVELS[value]) }))}
        onChange={(level) => void attempt(() => api('bot.admit', { ...target, level }))}
      />
      <Button
        label={t('Dismiss it from #{{channel}}', values)}
        icon={X}
        iconOnly
        look="quiet"
        run={dismiss}
      />
    </li>
  );
}

function AdmitDialog({ id }: { id: string }): ReactNode {
  const joined = useJoinedChannels(id);
  const admitted = useBot(id).data?.channels ?? [];
  const others = joined.data?.filter((channel) => !admitted.some((one) => one.id === channel.id));
  const close = useClose();
  return (
    <Dialog title={t('Admit a channel')}>
      <div className="dialog-body stack">
        <p className="muted">
          {t('Everyone in a channel can read its answers. If one is missing, invite the bot there first.')}
        </p>
        <QueryProblem query={joined} />
        {!others && !joined.problem && <Working text={t('Looking for channels…')} />}
        {others?.length === 0 && <p className="calm">{t('It is in no other channel.')}</p>}
        {others && others.length > 0 && (
          <ul className="panel">
            {others.map((channel) => (
              <li key={channel.id} className="bot-line">
                <Hash />
                <span className="grow clip strong">{channel.name}</span>
                <Button label={t('Admit')} run={() => api('bot.admit', { id, channel: channel.id })} />
              </li>
            ))}
          </ul>
        )}
      </div>
      <div className="dialog-footer">
        <Button label={t('Look again')} icon={RefreshCw} run={joined.reload} />
        <Button label={t('Done')} look="primary" run={close} />
      </div>
    </Dialog>
  );
}
