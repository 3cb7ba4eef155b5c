import { Pencil, Power } from 'lucide-react';
import type { ReactNode } from 'react';
import type { LoopView } from '../../core/api/loops.ts';
import { t } from '../../core/i18n/index.ts';
import { scheduleInWords } from '../../core/schedule-words.ts';
import { useCommands } from '../app/commands.ts';
import { api } from '../bridge/api.ts';
import { Button } from '../components/button.tsx';
import { CommandMenu } from '../components/command-menu.tsx';
import { showDialog } from '../components/dialogs.tsx';
import { StateLabel } from '../components/glyph.tsx';
import { Detail, Scroller } from '../components/layout.tsx';
import { Tabs } from '../components/tabs.tsx';
import { liveQuery } from '../data/live-query.ts';
import { useLoopKinds } from '../data/queries.ts';
import { ownResultsView } from '../kinds/views.tsx';
import { loopState } from '../words/states.ts';
import { ProgressFile } from '../work/progress-file.tsx';
import { Instructions } from './instructions.tsx';
import { moreCommands, runCommand, stopCommand } from './loop-commands.tsx';
import { kindWith } from './loop-draft.ts';
import { showLoopEditor } from './loop-editor.tsx';
import { LoopOverview } from './loop-overview.tsx';
import { PromoteDialog } from './promote.tsx';

const useProgress = liveQuery((id: string) => api('loop.progress', { id }), { topics: ['runs', 'review'] });

export function LoopDetail({ loop, allPaused }: { loop: LoopView; allPaused: boolean }): ReactNode {
  const general = useLoopKinds().data?.find((other) => other.kind === loop.kind);
  const kind = general && kindWith(general, loop.settings);
  const run = runCommand(loop);
  const edit = kind && { label: t('Edit'), icon: Pencil, keys: 'e', run: () => showLoopEditor(kind, loop) };
  const promote = {
    label: loop.writes === 'rehearse' ? t('Turn on…') : t('Change how it writes…'),
    icon: Power,
    run: () => showDialog(<PromoteDialog loop={loop} />),
  };
  const more = [Boolean(kind?.effects.length) && promote, ...moreCommands(loop, kind)];
  useCommands([run, loop.current && stopCommand(loop.current), edit, ...more]);

  const results = ownResultsView(loop.kind, { loop });
  const instructions = (
    <Scroller label={t('Instructions')}>
      <Instructions loop={loop.id} label={t('Your instructions for this loop')} />
    </Scroller>
  );
  return (
    <Detail
      title={loop.title}
      note={
        <>
          <StateLabel {...loopState(loop, allPaused)} />
          <span>{scheduleInWords(loop.schedule)}</span>
        </>
      }
      actions={
        <>
          {edit && <Button {...edit} />}
          {run && <Button {...run} look="primary" />}
          <CommandMenu commands={more} />
        </>
      }
    >
      <Tabs
        label={t('About this loop')}
        tabs={[
          {
            id: 'overview',
            label: t('Overview'),
            content: <LoopOverview loop={loop} kind={kind} promote={promote} />,
          },
          ...(results
            ? [{ id: 'results', label: loop.bot ? t('Threads') : t('Results'), content: results }]
            : []),
          ...(kind?.mode ? [{ id: 'instructions', label: t('Instructions'), content: instructions }] : []),
          { id: 'progress', label: t('Progress'), content: <Progress loop={loop.id} /> },
        ]}
      />
    </Detail>
  );
}

function Progress({ loop }: { loop: string }): ReactNode {
  return <ProgressFile query={useProgress(loop)} />;
}
