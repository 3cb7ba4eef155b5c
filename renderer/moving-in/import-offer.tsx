import type { ReactNode } from 'react';
import { IMPORT_OFFER } from '../../core/api/moving-in.ts';
import { t } from '../../core/i18n/index.ts';
import { api } from '../bridge/api.ts';
import { Button } from '../components/button.tsx';
import { Notice } from '../components/notice.tsx';
import { useStatus } from '../data/queries.ts';
import { previewMove } from './move-dialog.tsx';

/** Nothing, unless the Python edition's files are waiting for an answer. */
export function ImportOffer(): ReactNode {
  const offer = useStatus().data?.alerts.find(({ key }) => key === IMPORT_OFFER);
  if (!offer) return null;
  return (
    <Notice
      tone="attention"
      text={offer.problem.message}
      detail={t('You can also do it later, in Settings.')}
    >
      <Button label={t('Preview the import…')} run={() => previewMove({ from: 'python' })} />
      <Button label={t('Not now')} look="quiet" run={() => api('alert.dismiss', { key: IMPORT_OFFER })} />
    </Notice>
  );
}
