import { lazy, Suspense, useEffect, type ReactNode } from 'react';
import { ToggleButton, ToggleButtonGroup } from 'react-aria-components';
import type { Status } from '../../core/api/status.ts';
import { t } from '../../core/i18n/index.ts';
import { useNavigation } from '../app/navigation.ts';
import { Button } from '../components/button.tsx';
import { Page } from '../components/layout.tsx';
import { askQuestionCommand } from './ask-question.tsx';
import { History } from './history.tsx';
import { useActivity, VIEWS } from './store.ts';

const Charts = lazy(() => import('./charts.tsx'));
const Assistant = lazy(() => import('../assistant/assistant.tsx'));

export function ActivityScreen({ status }: { status: Status }): ReactNode {
  const view = useActivity((now) => now.view);
  // Whoever comes here next, from Run now or a notification, is looking for a run.
  useEffect(() => () => useActivity.setState(useActivity.getInitialState()), []);
  // So is whoever is sent to one while they are here.
  useEffect(
    () =>
      useNavigation.subscribe((now, before) => {
        if (now.screen === 'activity' && now.chosen !== before.chosen) useActivity.setState({ view: 'runs' });
      }),
    [],
  );

  const views = (
    <ToggleButtonGroup
      className="segmented"
      aria-label={t('View')}
      selectedKeys={[view]}
      disallowEmptySelection
      onSelectionChange={(keys) =>
        useActivity.setState({ view: VIEWS.find((name) => keys.has(name)) ?? 'runs' })
      }
    >
      <ToggleButton id="runs">{t('History')}</ToggleButton>
      <ToggleButton id="charts">{t('Charts')}</ToggleButton>
      <ToggleButton id="assistant">{t('Assistant')}</ToggleButton>
    </ToggleButtonGroup>
  );
  return (
    <Page
      title={t('Activity')}
      actions={
        <>
          <Button {...askQuestionCommand()} />
          {views}
        </>
      }
    >
      <Suspense>
        {view === 'runs' && <History loops={status.loops} />}
        {view === 'charts' && <Charts loops={status.loops} />}
        {view === 'assistant' && <Assistant />}
      </Suspense>
    </Page>
  );
}
