import { KeyRound, UserRound } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import type { BotView } from '../../../core/api/bots.ts';
import { t } from '../../../core/i18n/index.ts';
import { api } from '../../bridge/api.ts';
import { Button } from '../../components/button.tsx';
import { CopyButton } from '../../components/copy-button.tsx';
import { confirm } from '../../components/dialogs.tsx';
import { Section } from '../../components/layout.tsx';
import { Working } from '../../components/notice.tsx';
import { moment } from '../../words/format.ts';

export function Owner({ bot }: { bot: BotView }): ReactNode {
  const { id, owner } = bot;
  const unpair = () =>
    confirm({
      title: t('Unpair {{bot}}?', { bot: bot.title }),
      text: t('It answers nobody until you pair it again, and forgets your direct messages.'),
      label: t('Unpair'),
      run: () => api('bot.unpair', { id }),
    });
  return (
    <Section title={t('Owner')}>
      {owner ? (
        <div className="panel">
          <div className="bot-line">
            <UserRound />
            <div className="grow selectable">
              <p className="strong">{owner.name}</p>
              <p className="muted small">{t('Paired: {{when}}', { when: moment(owner.pairedAt) })}</p>
            </div>
            <Button label={t('Unpair…')} run={unpair} />
          </div>
        </div>
      ) : (
        <Pairing bot={bot} />
      )}
    </Section>
  );
}

/** Only a hash of the code is kept, so it is on show here and nowhere else. */
function Pairing({ bot: { id, state, identity, title, pairingUntil } }: { bot: BotView }): ReactNode {
  const [made, setMade] = useState<{ code: string; until: string }>();
  useEffect(() => {
    const timer = made && setTimeout(() => setMade(undefined), Date.parse(made.until) - Date.now());
    return () => clearTimeout(timer);
  }, [made]);
  // A code that is sent while the bot is not connected is never heard.
  const canHear = state === 'unpaired';

  if (!made || made.until !== pairingUntil) {
    return (
      <div className="panel">
        <div className="bot-line">
          <div className="grow">
            <p className="strong">{t('It answers nobody until you pair with it.')}</p>
            <p className="muted small">
              {canHear
                ? t('You send it a code, which tells it who you are in chat.')
                : t('You can pair once it is connected.')}
            </p>
          </div>
          <Button
            label={t('Pair with it')}
            icon={KeyRound}
            look="primary"
            isDisabled={!canHear}
            run={async () => setMade(await api('bot.pair', { id }))}
          />
        </div>
      </div>
    );
  }
  return (
    <div className="panel panel-body">
      <p>{t('Send this code to @{{bot}} as a direct message.', { bot: identity?.name ?? title })}</p>
      <div className="cluster">
        <code className="pairing-code selectable">{made.code}</code>
        <CopyButton label={t('Copy')} text={made.code} />
      </div>
      <p className="muted small">
        {t('Whoever sends it becomes the owner. It works once, for ten minutes, and never in a channel.')}
      </p>
      <Working text={t('Waiting for your message…')} />
    </div>
  );
}
