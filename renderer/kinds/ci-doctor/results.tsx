import { Stethoscope } from 'lucide-react';
import type { ReactNode } from 'react';
import { t } from '../../../core/i18n/index.ts';
import { LatestResults } from '../latest-results.tsx';
import type { ResultsProps } from '../views.tsx';

export default function Diagnoses({ loop }: ResultsProps): ReactNode {
  const empty = {
    icon: Stethoscope,
    title: t('No diagnoses yet'),
    text: t('One appears here for each pipeline that fails.'),
  };
  return <LatestResults loop={loop} title={t('Diagnoses')} empty={empty} />;
}
