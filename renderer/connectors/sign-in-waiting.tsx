import type { ReactNode } from 'react';
import type { ProviderView, StartedSignIn } from '../../core/api/sign-in.ts';
import { t } from '../../core/i18n/index.ts';
import { openLink } from '../bridge/api.ts';
import { Button } from '../components/button.tsx';
import { CopyButton } from '../components/copy-button.tsx';
import { Fold } from '../components/layout.tsx';
import { Notice } from '../components/notice.tsx';

interface Props {
  readonly provider: ProviderView;
  readonly trip: StartedSignIn;
  onCancel(): void;
}

export function SignInWaiting({ provider, trip, onCancel }: Props): ReactNode {
  return (
    <>
      <div className="dialog-body fields">
        <Notice
          tone="running"
          text={t('Waiting for you to sign in to {{name}} in your browser…', { name: provider.name })}
          detail={t('This closes by itself when you have finished there.')}
        />
        {provider.provider === 'google' && (
          <p className="muted">
            {t(
              'Google may say that it has not verified the app. The app is your own client, so choose Advanced and go on. Then tick every box.',
            )}
          </p>
        )}
        <AdminRequest text={trip.adminRequest} />
      </div>
      <div className="dialog-footer">
        <Button label={t('Open the browser again')} run={() => openLink(trip.url)} />
        <CopyButton label={t('Copy the address')} text={trip.url} />
        <span className="grow" />
        <Button label={t('Cancel')} run={onCancel} autoFocus />
      </div>
    </>
  );
}

/** Always on offer, because leaving Microsoft's “Need admin approval” page looks like any other refusal. */
export function AdminRequest({ text, isOpen }: { text: string | undefined; isOpen?: boolean }): ReactNode {
  if (!text) return null;
  return (
    <Fold summary={t('Does Microsoft say that it needs an administrator’s approval?')} isOpen={isOpen}>
      <div className="stack tight">
        <p className="admin-request selectable">{text}</p>
        <div className="cluster">
          <CopyButton label={t('Copy the request')} text={text} />
        </div>
      </div>
    </Fold>
  );
}
