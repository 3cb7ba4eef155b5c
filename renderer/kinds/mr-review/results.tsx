import { ScanSearch } from 'lucide-react';
import type { ReactNode } from 'react';
import { t } from '../../../core/i18n/index.ts';
import { LatestResults } from '../latest-results.tsx';
import type { ResultsProps } from '../views.tsx';

export default function Reviews({ loop }: ResultsProps): ReactNode {
  const empty = {
    icon: ScanSearch,
    title: t('No reviews yet'),
    text: t('One appears here for each merge request that you are asked to review.'),
  };
  return <LatestResults loop={loop} title={t('Draft reviews')} empty={empty} />;
}
