import { t } from '../../core/i18n/index.ts';
import { ProblemError } from '../../core/problem.ts';
import { hasEnded } from '../../core/runs.ts';
import type { Context } from '../context.ts';
import type { Run } from '../ledger/runs.ts';
import { loopProblem } from '../loops/validate.ts';
import { isPaused } from '../scheduler/pause.ts';
import { nextTurn } from '../next-turn.ts';
import { concludeRun } from './conclude.ts';
import { changeRun, createRun, runNamed } from './record.ts';

type Request = Pick<Run, 'rehearse' | 'only' | 'errand' | 'request' | 'wakesResting'>;

/** Run now. If the loop has an unfinished run of the same sort, that one goes ahead in place of a second. */
export function requestRun(context: Context, id: string, request: Request): Run {
  const { ledger, loops } = context;
  const loop = loops.named(id);
  const problem = loopProblem(ledger, loop);
  if (problem) throw new ProblemError(problem);

  // Someone is at this Mac, whatever its last power event said.
  context.live.power = { asleep: false };
  const asked = { byHand: true, despitePause: isPaused(context, id) };
  const rehearses = Boolean(request.rehearse) || loop.writes === 'rehearse';
  const twin = ledger.runs
    .open(id)
    .filter(({ only, errand }) => only === request.only && errand === request.errand)
    .find((run) => (run.writes === 'rehearse') === rehearses);
  if (!twin)
    return createRun(context, loop, {
      ...request,
      ...asked,
      trigger: 'manual',
      reason: t('You asked for this run.'),
    });

  context.wake();
  return changeRun(context, twin.id, {
    ...asked,
    rehearse: request.rehearse || twin.rehearse,
    wakesResting: request.wakesResting || twin.wakesResting,
    ...(twin.status === 'waiting' && { status: 'queued', retryAt: undefined, waitingUntil: undefined }),
  });
}

/** Answers once the run has ended and its processes are gone. */
export async function stopRun(
  context: Context,
  id: string,
  reason = t('You stopped this run.'),
): Promise<Run> {
  const { live, changes } = context;
  const active = live.runs.get(id);
  active?.stop.abort(new ProblemError({ kind: 'stopped', message: reason }));
  while (runNamed(context, id).status === 'running' && live.runs.has(id)) await changes.next();
  const run = runNamed(context, id);
  return hasEnded(run.status) ? run : concludeRun(context, id, { how: 'stopped', reason });
}

/** Answers once the run has ended or has to wait, and its messages have had their first try. */
export async function awaitRun(context: Context, id: string): Promise<Run> {
  const { ledger, live, changes } = context;
  const isAtRest = ({ status }: Run): boolean => hasEnded(status) || status === 'waiting';
  while (!isAtRest(runNamed(context, id)) && !live.quitting) await changes.next();
  await Promise.all(ledger.batches.ofRun(id).flatMap((batch) => live.deliveries.get(batch.id) ?? []));
  // Ending a long run and reading it take a while each, so they do not share a turn of main's.
  if (!live.quitting) await nextTurn();
  return runNamed(context, id);
}
