import type { ReactNode } from 'react';
import type { LoopView } from '../../core/api/loops.ts';
import { t } from '../../core/i18n/index.ts';
import { useGoals } from '../data/queries.ts';
import { Select } from '../forms/inputs.tsx';
import { useActivity } from './store.ts';

export function LoopFilter({ loops }: { loops: readonly LoopView[] }): ReactNode {
  const goals = useGoals().data ?? [];
  return (
    <Select
      label={t('Loop')}
      layout="bare"
      value={useActivity((now) => now.loop)}
      choices={[
        { value: '', label: t('All loops') },
        ...loops.map(({ id, title }) => ({ value: id, label: title })),
        ...goals.map(({ loop, title }) => ({ value: loop, label: title })),
      ]}
      onChange={(loop) => useActivity.setState({ loop, pages: 1 })}
    />
  );
}
