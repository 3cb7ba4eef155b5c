import type { ReactNode } from 'react';
import { t } from '../../../core/i18n/index.ts';
import { reviewOf } from '../../../core/loops/mr-review.ts';
import { Facts } from '../../components/layout.tsx';
import { moment } from '../../words/format.ts';
import type { ItemProps } from '../views.tsx';

export default function ReviewedChange({ item }: ItemProps): ReactNode {
  const review = reviewOf(item);
  if (!review) return null;
  const rows = [
    [t('Author'), review.author],
    [t('Commit'), review.head.slice(0, 12)],
    [t('Reviewed'), moment(review.at)],
  ] as const;
  return <Facts rows={rows} />;
}
