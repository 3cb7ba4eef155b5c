import { Drama, FileDown, Link2, Pause, Play, Square, Trash2 } from 'lucide-react';
import type { LoopKind, LoopView } from '../../core/api/loops.ts';
import type { RunSummary } from '../../core/api/runs.ts';
import { t } from '../../core/i18n/index.ts';
import type { Command, Commands } from '../app/commands.ts';
import { go } from '../app/navigation.ts';
import { api } from '../bridge/api.ts';
import { confirm, showDialog } from '../components/dialogs.tsx';
import { exportLoop } from '../kinds/custom/export.ts';
import { RunOne } from './run-one.tsx';

export async function startRun(request: { loop: string; rehearse?: boolean; url?: string }): Promise<void> {
  const { id } = await api('run.start', request);
  go({ screen: 'activity', id });
}

export function stopCommand({ id }: RunSummary): Command {
  return { label: t('Stop now'), icon: Square, run: () => api('run.stop', { id }) };
}

/** Only a message starts a bot. */
export function runCommand({ id, bot }: LoopView): Command | undefined {
  if (bot) return undefined;
  return { label: t('Run now'), icon: Play, keys: 'mod+enter', run: () => startRun({ loop: id }) };
}

export function moreCommands(loop: LoopView, kind: LoopKind | undefined): Commands {
  const { id, title } = loop;
  const remove = () =>
    confirm({
      title: t('Remove {{name}}?', { name: title }),
      text: t('It will not run again. Its history stays in Activity.'),
      label: t('Remove'),
      run: () => api('loop.remove', { id }),
    });
  const runOne = () =>
    showDialog(<RunOne loop={loop} start={(url, rehearse) => startRun({ loop: id, url, rehearse })} />);

  return [
    !loop.bot && { label: t('Rehearse now'), icon: Drama, run: () => startRun({ loop: id, rehearse: true }) },
    kind?.needs.includes('issues') && { label: t('Run one issue…'), icon: Link2, run: runOne },
    loop.paused
      ? { label: t('Resume'), icon: Play, keys: 'p', run: () => api('resume', { loop: id }) }
      : { label: t('Pause'), icon: Pause, keys: 'p', run: () => api('pause', { loop: id }) },
    loop.kind === 'custom' && { label: t('Export…'), icon: FileDown, run: () => exportLoop(id) },
    { label: t('Remove…'), icon: Trash2, run: remove },
  ];
}
