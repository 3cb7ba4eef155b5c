import { dialog } from 'electron';
import type { Api } from '../../core/api/index.ts';
import { sentences, t } from '../../core/i18n/index.ts';
import { describeProblem, toProblem, type Problem } from '../../core/problem.ts';
import { localTime } from '../health/local-time.ts';
import { isDamage } from '../ledger/trouble.ts';
import { systemClock } from './platform/clock.ts';
import type { MainWindow } from './window/main-window.ts';

/** For a start that found the ledger damaged. As a sheet, it keeps nothing else from answering. */
export async function offerRestore(api: Api, window: MainWindow, problem: Problem): Promise<void> {
  const [newest] = isDamage(problem) ? await api('backup.list', {}) : [];
  if (!newest) return;
  const { response } = await dialog.showMessageBox(window.show(), {
    type: 'error',
    message: problem.message,
    detail: sentences(
      t('The newest backup is of {{time}}.', { time: localTime(newest.takenAt, systemClock) }),
      t('What it replaces is kept aside, and everything starts paused.'),
    ),
    buttons: [t('Restore'), t('Not now')],
    cancelId: 1,
  });
  if (response !== 0) return;
  await api('backup.restore', {}).catch((error: unknown) =>
    dialog.showMessageBox(window.show(), { type: 'error', message: describeProblem(toProblem(error)) }),
  );
}
