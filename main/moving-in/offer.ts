import { t } from '../../core/i18n/index.ts';
import type { Problem } from '../../core/problem.ts';
import { setAlerts } from '../alerts.ts';
import type { Context } from '../context.ts';
import { holdsPythonEdition } from './python/edition.ts';

/** An alert, so that every client shows it, and so that it is announced once and can be dismissed. */
export function offerImport(context: Context): void {
  const { ledger, platform } = context;
  const isOpen = !ledger.state.get('moved-in-at') && holdsPythonEdition(platform.dataFolder);
  const offer: Problem = {
    kind: 'conflict',
    message: t('The Python edition’s loops and accounts are here, and can be imported.'),
    fix: t('See a preview in Settings, or with “loopx import”. Its files are never changed.'),
  };
  setAlerts(context, 'moving-in', isOpen ? [offer] : []);
}
