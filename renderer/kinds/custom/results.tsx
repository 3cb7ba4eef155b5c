import { Blocks } from 'lucide-react';
import type { ReactNode } from 'react';
import { t } from '../../../core/i18n/index.ts';
import { LatestResults } from '../latest-results.tsx';
import type { ResultsProps } from '../views.tsx';

export default function CustomResults({ loop }: ResultsProps): ReactNode {
  const empty = {
    icon: Blocks,
    title: t('No results yet'),
    text: t('They appear here once the loop has found something that matters.'),
  };
  return <LatestResults loop={loop} title={t('Latest results')} empty={empty} />;
}
