import type { ReactNode } from 'react';
import { I18nProvider } from 'react-aria-components';
import type { Screen } from '../../core/api/app.ts';
import { storageTrouble, type Status } from '../../core/api/status.ts';
import { ActivityScreen } from '../activity/activity-screen.tsx';
import { AfterPaint } from '../components/after-paint.tsx';
import { Boundary } from '../components/boundary.tsx';
import { Dialogs } from '../components/dialogs.tsx';
import { QueryProblem } from '../components/notice.tsx';
import { Toasts } from '../components/toasts.tsx';
import { ConnectorsScreen } from '../connectors/connectors-screen.tsx';
import { useAppInfo, useAppInfoQuery } from '../data/app-info.ts';
import {
  useAccounts,
  useAccountTypes,
  useCards,
  useGoals,
  useLoopKinds,
  useStatus,
} from '../data/queries.ts';
import { useToday } from '../data/use-today.ts';
import { GoalsScreen } from '../goals/goals-screen.tsx';
import { LoopsScreen } from '../loops/loops-screen.tsx';
import { ReviewScreen } from '../review/review-screen.tsx';
import { SettingsScreen } from '../settings/settings-screen.tsx';
import { useRecentRuns } from '../today/recent.tsx';
import { TodayScreen } from '../today/today-screen.tsx';
import { useWelcome } from '../welcome/store.ts';
import { Welcome } from '../welcome/welcome.tsx';
import { useNavigation } from './navigation.ts';
import { Sidebar } from './sidebar.tsx';

const VIEWS: Record<Screen, (props: { status: Status }) => ReactNode> = {
  today: TodayScreen,
  review: ReviewScreen,
  loops: LoopsScreen,
  goals: GoalsScreen,
  activity: ActivityScreen,
  connectors: ConnectorsScreen,
  settings: SettingsScreen,
};

export function App(): ReactNode {
  const infoQuery = useAppInfoQuery();
  const statusQuery = useStatus();
  const goalsQuery = useGoals();
  const { info } = useAppInfo();
  const { screen, hasMoved } = useNavigation();
  const isUnderWay = useWelcome(({ step }) => step !== 'agents');

  const status = statusQuery.data;
  const trouble = <QueryProblem query={infoQuery.problem ? infoQuery : statusQuery} />;
  const isLoaded = info && status && (goalsQuery.data ?? goalsQuery.problem);
  if (!isLoaded) {
    return (
      <main className="centered">
        {trouble}
        <AskForToday />
      </main>
    );
  }

  const isUnused = status.loops.length === 0 && !goalsQuery.data?.length;
  // A ledger that cannot be read lists no loops either.
  const isNew =
    !storageTrouble(status) && !info.preferences.welcomed && !hasMoved && (isUnused || isUnderWay);
  const View = VIEWS[screen];
  return (
    <I18nProvider locale={info.language}>
      {isNew ? (
        <Welcome status={status} />
      ) : (
        <>
          <Sidebar status={status} />
          <Boundary key={screen}>
            <View status={status} />
          </Boundary>
        </>
      )}
      <div className="connection">{trouble}</div>
      <AfterPaint>
        <KeepFormsReady />
      </AfterPaint>
      <Dialogs />
      <Toasts />
    </I18nProvider>
  );
}

/** Asked along with the status, so that the first screen is drawn once, and whole. */
function AskForToday(): ReactNode {
  useCards();
  useRecentRuns(useToday());
  return null;
}

/** So that a form opens complete. */
function KeepFormsReady(): ReactNode {
  useAccounts();
  useAccountTypes();
  useLoopKinds();
  return null;
}
