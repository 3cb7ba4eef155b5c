import type { ReactNode } from 'react';
import { t } from '../../../core/i18n/index.ts';
import { Briefings } from '../briefings.tsx';
import type { ResultsProps } from '../views.tsx';

export default function ReleaseNotesResults({ loop }: ResultsProps): ReactNode {
  return (
    <Briefings
      loop={loop.id}
      whenEmpty={t('The first run notes the tags that there are. Each later tag gets its notes here.')}
    />
  );
}
