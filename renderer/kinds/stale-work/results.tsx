import type { ReactNode } from 'react';
import { t } from '../../../core/i18n/index.ts';
import { Briefings } from '../briefings.tsx';
import type { ResultsProps } from '../views.tsx';

export default function StaleWorkResults({ loop }: ResultsProps): ReactNode {
  return <Briefings loop={loop.id} whenEmpty={t('They appear here after the first run.')} />;
}
