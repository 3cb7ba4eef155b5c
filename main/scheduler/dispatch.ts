import { admit, type Wait } from '../../core/admission.ts';
import { instant } from '../../core/basics.ts';
import type { Context } from '../context.ts';
import type { Run } from '../ledger/runs.ts';
import { concludeRun } from '../runs/conclude.ts';
import { startRun } from '../runs/execute.ts';
import { changeRun } from '../runs/record.ts';
import { situationOf } from '../runs/situation.ts';
import { warnMeanwhile } from './warnings.ts';

/** Puts each unfinished run to admission and does as it says. Returns when the first wait ends. */
export function dispatchRuns(context: Context): number {
  const { ledger, loops, live } = context;
  const idle = ledger.runs.open().filter(({ id }) => !live.runs.has(id));
  let next = Infinity;
  // Someone is watching a run that they asked for, so it goes before the scheduled ones.
  for (const run of [...idle.filter(({ byHand }) => byHand), ...idle.filter(({ byHand }) => !byHand)]) {
    const verdict = admit(situationOf(context, run));
    switch (verdict.answer) {
      case 'run':
        startRun(context, run, run.ownLoop ?? loops.named(run.loop), verdict.agent);
        break;
      case 'wait':
        recordWait(context, run, verdict);
        if (verdict.cause === 'limit' || verdict.cause === 'reserve') warnMeanwhile(context, run);
        next = Math.min(next, verdict.until ?? Infinity);
        break;
      case 'ask':
        concludeRun(context, run.id, { how: 'failed', problem: verdict.problem });
        break;
      case 'skip':
        concludeRun(context, run.id, { how: run.startedAt ? 'stopped' : 'skipped', reason: verdict.reason });
        break;
    }
  }
  return next;
}

function recordWait(context: Context, run: Run, { cause, reason, until }: Wait): void {
  const status = cause === 'turn' ? 'queued' : 'waiting';
  const waitingUntil = until === undefined ? undefined : instant(until);
  if (run.status === status && run.reason === reason && run.waitingUntil === waitingUntil) return;
  changeRun(context, run.id, { status, reason, waitingUntil });
}
