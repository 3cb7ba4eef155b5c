import { admit, nextTryAt, waitingSentence } from '../../core/admission.ts';
import { AgentName } from '../../core/agents.ts';
import { HOUR, instant } from '../../core/basics.ts';
import { t } from '../../core/i18n/index.ts';
import type { LoopConfig } from '../../core/loop-config.ts';
import type { Problem } from '../../core/problem.ts';
import { recordLimit } from '../agents/usage.ts';
import { setAlerts } from '../alerts.ts';
import type { Context } from '../context.ts';
import type { Run } from '../ledger/runs.ts';
import { titleOf } from '../loops/kinds.ts';
import { concludeRun } from './conclude.ts';
import { buildDigest, mayLeaveTheApp } from './digest.ts';
import { changeRun, createRun, releaseActiveItems, runNamed } from './record.ts';
import { itemResults } from './result.ts';
import { situationOf } from './situation.ts';
import { journalForChannels } from './tell.ts';

// The three ways in which a run's worker ends with work still to do.

/** Half an hour of back-off. */
const TRIES_OF_A_LONG_WAIT = 7;
const LONG_WAIT = 12 * HOUR;

/** The run resumes by itself. Only a death counts against its three resumes; a quit does not. */
export function interruptRun(context: Context, id: string, reason: string, died: boolean): void {
  const resumes = (runNamed(context, id).resumes ?? 0) + (died ? 1 : 0);
  releaseActiveItems(context, id);
  changeRun(context, id, { status: 'interrupted', reason, resumes });
}

/** The same run tries again once the problem may have passed. */
export function waitOut(context: Context, run: Run, problem: Problem): void {
  const tries = (run.tries ?? 0) + 1;
  const limited =
    problem.kind === 'usage-limit' ? (AgentName.safeParse(problem.agent).data ?? run.agent) : undefined;
  // At its own agent's limit a run needs no time of its own: admission waits, or picks the fallback.
  const isOwnLimit = limited !== undefined && limited === run.agent;
  const retryAt = isOwnLimit ? undefined : instant(nextTryAt(problem, tries, context.clock.now()));
  context.ledger.transaction(() => {
    releaseActiveItems(context, run.id);
    if (limited) recordLimit(context, limited, problem);
    const verdict = admit(situationOf(context, { ...run, retryAt, problem }));
    if (verdict.answer !== 'wait' || verdict.cause === 'turn') {
      changeRun(context, run.id, { status: 'queued', reason: waitingSentence(problem), tries });
      return;
    }
    const waitingUntil = verdict.until === undefined ? undefined : instant(verdict.until);
    changeRun(context, run.id, {
      status: 'waiting',
      reason: verdict.reason,
      waitingUntil,
      retryAt,
      problem,
      tries,
    });
    // Sleep is nothing to tell the owner about.
    if (problem.kind !== 'interrupted' && !run.question)
      setAlerts(context, `waiting/${run.loop}`, [problem], run.loop);
    if (tries >= TRIES_OF_A_LONG_WAIT || (verdict.until ?? 0) > context.clock.now() + LONG_WAIT)
      tellOfWait(context, runNamed(context, run.id), problem);
  });
}

/** An owner who is away would hear nothing until the run ends, so its channels get one word on the way. */
function tellOfWait(context: Context, run: Run, problem: Problem): void {
  const { ledger, loops, platform } = context;
  const loop = loops.get(run.loop);
  if (!loop || run.toldOfWait || problem.kind === 'locked' || !platform.isOnline()) return;
  const items = itemResults(ledger, run.id);
  const isPrivate = run.reason === problem.message && !mayLeaveTheApp(problem, items);
  const reason = isPrivate ? t('Loop X is waiting') : run.reason;
  journalForChannels(context, run, buildDigest(titleOf(loop), { ...run, reason }, items), 'waiting');
  changeRun(context, run.id, { toldOfWait: true });
}

/**
 * A pause, a cap or the reserve may last for days. So the work done so far ends here, with its digest,
 * and a new run waits with the rest. Otherwise the same run goes back to admission.
 */
export function stopShort(context: Context, run: Run, loop: LoopConfig): void {
  const verdict = admit(situationOf(context, run));
  const isLong = verdict.answer === 'wait' && ['pause', 'cap', 'reserve'].includes(verdict.cause);
  if (!isLong || context.ledger.items.of(run.id).length === 0) {
    changeRun(context, run.id, { status: 'queued' });
    return;
  }
  const { trigger, rehearse, byHand, only, errand, request, question, ownLoop, finished } = run;
  changeRun(context, run.id, { cutShort: verdict.reason });
  concludeRun(context, run.id, { how: 'finished' }, () =>
    createRun(context, loop, {
      trigger,
      rehearse,
      byHand,
      only,
      errand,
      request,
      question,
      ownLoop,
      finished,
      reason: t('The rest of an earlier run.'),
    }),
  );
}
