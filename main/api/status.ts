import type { Status, statusCalls } from '../../core/api/status.ts';
import { instant } from '../../core/basics.ts';
import { t } from '../../core/i18n/index.ts';
import { fail } from '../../core/problem.ts';
import type { Handlers } from '../../core/protocol/rpc.ts';
import { dismissAlert, standingAlerts } from '../alerts.ts';
import type { Context } from '../context.ts';
import { diagnostics } from '../health/diagnostics.ts';
import { doctor } from '../health/doctor.ts';
import { statusDespiteTrouble } from '../health/storage.ts';
import { EVERY_LOOP } from '../ledger/pauses.ts';
import { loopView } from '../loops/view.ts';
import { changeRun } from '../runs/record.ts';
import { createSample } from '../sample.ts';
import { ownPause } from '../scheduler/pause.ts';
import { catchUp } from '../scheduler/tick.ts';

export function statusHandlers(context: Context): Handlers<typeof statusCalls> {
  const { ledger, loops, vault, clock, changes } = context;

  const status = (): Status => statusDespiteTrouble(context, () => catchUp(context), read);

  function read(): Status {
    const pause = ownPause(context, EVERY_LOOP);
    return {
      pid: process.pid,
      paused: pause !== undefined,
      pausedUntil: pause?.until,
      loops: loops.all().map((loop) => loopView(context, loop)),
      reviewCount: ledger.cards.count(),
      alerts: standingAlerts(context),
      vault: vault.state(),
    };
  }

  /** Slots that have passed are recorded first, under the pause that held when they did. */
  function changePause(loop: string | undefined, change: (scope: string) => void): Status {
    catchUp(context);
    ledger.transaction(() => change(loop === undefined ? EVERY_LOOP : loops.named(loop).id));
    changes.announce('status');
    context.wake();
    return status();
  }

  return {
    status,
    pause: ({ loop, until }) =>
      changePause(loop, (scope) => {
        if (until && Date.parse(until) <= clock.now()) {
          fail('invalid', t('That time has already passed.'), {
            fix: t('Choose a later one.'),
            path: 'until',
          });
        }
        ledger.pauses.put({ scope, until: until && instant(Date.parse(until)) });
        // This pause is newer than any Run now that overrode an earlier one.
        for (const run of ledger.runs.open(loop).filter(({ despitePause }) => despitePause)) {
          changeRun(context, run.id, { despitePause: false });
        }
      }),
    resume: ({ loop }) => changePause(loop, ledger.pauses.remove),
    doctor: () => doctor(context),
    diagnostics: () => diagnostics(context),
    'alert.dismiss': ({ key }) => dismissAlert(context, key),
    'sample.create': () => createSample(context),
  };
}
