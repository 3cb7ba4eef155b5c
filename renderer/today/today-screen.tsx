import { Pause, Play, Plus, Sun } from 'lucide-react';
import type { ReactNode } from 'react';
import type { LoopView } from '../../core/api/loops.ts';
import { storageTrouble, type Status } from '../../core/api/status.ts';
import { t } from '../../core/i18n/index.ts';
import { api } from '../bridge/api.ts';
import { Button } from '../components/button.tsx';
import { CommandMenu } from '../components/command-menu.tsx';
import { Empty, Page, Scroller, Section } from '../components/layout.tsx';
import { Notice, ProblemNotice } from '../components/notice.tsx';
import { RowLink } from '../components/row.tsx';
import { useGoals } from '../data/queries.ts';
import { useToday } from '../data/use-today.ts';
import { showLoopGallery } from '../loops/loop-gallery.tsx';
import { LoopRow } from '../loops/loop-row.tsx';
import { pauseAllCommands } from '../loops/pause-commands.ts';
import { longDate, moment } from '../words/format.ts';
import { RemedyButton } from '../work/remedy-button.tsx';
import { Allowances } from './allowances.tsx';
import { OpenGoals } from './goals.tsx';
import { NeedsYou } from './needs-you.tsx';
import { Recent } from './recent.tsx';
import { Running } from './running.tsx';

const NEXT_SHOWN = 5;

export function TodayScreen({ status }: { status: Status }): ReactNode {
  const today = useToday();
  const goals = useGoals().data ?? [];
  const hasWork = status.loops.length + goals.length > 0;
  const { loops, paused, pausedUntil } = status;
  const next = loops
    .filter(({ current, bot }) => !current && !bot)
    .toSorted(
      (a, b) =>
        Number(a.paused || !a.nextAt) - Number(b.paused || !b.nextAt) ||
        (a.nextAt ?? '').localeCompare(b.nextAt ?? ''),
    )
    .slice(0, NEXT_SHOWN);
  const bots = loops.filter(({ bot }) => bot);
  const pause = hasWork && !paused && (
    <CommandMenu commands={pauseAllCommands(false)}>
      <Button label={t('Pause all')} icon={Pause} />
    </CommandMenu>
  );

  // Nothing else that the screen would show can be relied on.
  const trouble = storageTrouble(status);
  if (trouble) {
    return (
      <Page title={t('Today')} note={longDate(today)}>
        <Scroller label={t('Today')}>
          <ProblemNotice problem={trouble}>
            <RemedyButton problem={trouble} />
          </ProblemNotice>
        </Scroller>
      </Page>
    );
  }

  return (
    <Page title={t('Today')} note={longDate(today)} actions={pause}>
      {!hasWork && status.alerts.length === 0 && status.reviewCount === 0 && !paused ? (
        <Empty
          icon={Sun}
          title={t('Nothing is scheduled')}
          text={t('Add a loop, and its work will show up here.')}
        >
          <Button label={t('New loop')} icon={Plus} look="primary" run={showLoopGallery} />
        </Empty>
      ) : (
        <Scroller label={t('Today')}>
          {paused && (
            <Notice
              tone="paused"
              text={
                pausedUntil
                  ? t('All loops are paused. They resume: {{when}}.', { when: moment(pausedUntil) })
                  : t('All loops are paused.')
              }
              detail={t('An item that is under way finishes. No other starts.')}
            >
              <Button label={t('Resume')} icon={Play} run={() => api('resume', {})} />
            </Notice>
          )}
          <NeedsYou status={status} />
          <Running loops={loops} goals={goals} />
          <OpenGoals goals={goals} />
          <Loops title={t('Up next')} loops={next} allPaused={paused} />
          <Loops title={t('Bots')} loops={bots} allPaused={paused} />
          <Recent today={today} />
          <Allowances />
        </Scroller>
      )}
    </Page>
  );
}

function Loops({
  title,
  loops,
  allPaused,
}: {
  title: string;
  loops: readonly LoopView[];
  allPaused: boolean;
}): ReactNode {
  if (loops.length === 0) return null;
  return (
    <Section title={title}>
      <div className="panel">
        {loops.map((loop) => (
          <RowLink key={loop.id} to={{ screen: 'loops', id: loop.id }}>
            <LoopRow loop={loop} allPaused={allPaused} />
          </RowLink>
        ))}
      </div>
    </Section>
  );
}
