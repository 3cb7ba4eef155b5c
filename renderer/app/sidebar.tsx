import { Search } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from 'react-aria-components';
import { Screen } from '../../core/api/app.ts';
import type { GoalSummary } from '../../core/api/goals.ts';
import type { Status } from '../../core/api/status.ts';
import { plural, t } from '../../core/i18n/index.ts';
import { Glyph } from '../components/glyph.tsx';
import { Keys } from '../components/keys.tsx';
import { useGoals } from '../data/queries.ts';
import { isOver } from '../goals/words.ts';
import type { Tone } from '../words/states.ts';
import { go, useNavigation } from './navigation.ts';
import { showPalette } from './palette.tsx';
import { SCREENS } from './screens.ts';

export function Sidebar({ status }: { status: Status }): ReactNode {
  const current = useNavigation(({ screen }) => screen);
  const { tone, text } = summarise(status, useGoals().data ?? []);
  return (
    <nav className="sidebar" aria-label={t('Screens')}>
      <div className="sidebar-top">
        <span className="wordmark">Loop X</span>
      </div>
      <Button className="sidebar-row sidebar-search" onPress={showPalette}>
        <Search />
        <span className="grow">{t('Commands')}</span>
        <Keys keys="mod+k" />
      </Button>
      {Screen.options.map((screen) => {
        const { label, icon: Icon } = SCREENS[screen];
        return (
          <Button
            key={screen}
            className="sidebar-row"
            aria-current={screen === current ? 'page' : undefined}
            onPress={() => go({ screen })}
          >
            <Icon />
            <span className="grow">{t(label)}</span>
            {screen === 'review' && status.reviewCount > 0 && (
              <span className="count">{status.reviewCount}</span>
            )}
          </Button>
        );
      })}
      <output className="sidebar-status">
        <Glyph tone={tone} />
        {text}
      </output>
    </nav>
  );
}

function summarise(
  { paused, loops, alerts }: Status,
  goals: readonly GoalSummary[],
): { tone: Tone; text: string } {
  const running = loops.filter(({ current }) => current?.status === 'running').length;
  if (paused) return { tone: 'paused', text: t('All loops are paused') };
  if (running > 0)
    return {
      tone: 'running',
      text: plural(running, '{{count}} loop is running', '{{count}} loops are running'),
    };
  if (goals.some(({ status }) => status === 'running'))
    return { tone: 'running', text: t('A goal is taking a turn') };
  if (
    alerts.length > 0 ||
    loops.some(({ problem }) => problem) ||
    goals.some(({ openGates }) => openGates > 0)
  )
    return { tone: 'attention', text: t('Something needs you') };
  const scheduled = loops.filter((loop) => !loop.paused);
  const open = goals.filter((goal) => !isOver(goal) && goal.status !== 'paused').length;
  if (scheduled.length === 0 && open > 0)
    return {
      tone: 'good',
      text: plural(open, '{{count}} goal is under way', '{{count}} goals are under way'),
    };
  if (scheduled.length === 0) return { tone: 'idle', text: t('Nothing is scheduled') };
  const on = scheduled.filter(({ writes }) => writes !== 'rehearse').length;
  if (on === 0) return { tone: 'idle', text: t('Only rehearsing') };
  return { tone: 'good', text: plural(on, '{{count}} loop is on', '{{count}} loops are on') };
}
