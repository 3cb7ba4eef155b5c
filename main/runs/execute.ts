import { once } from 'node:events';
import { AGENTS, type AgentName } from '../../core/agents.ts';
import { instant } from '../../core/basics.ts';
import { t } from '../../core/i18n/index.ts';
import type { LoopConfig } from '../../core/loop-config.ts';
import { isTransient, toProblem } from '../../core/problem.ts';
import { RunResult } from '../../core/protocol/worker.ts';
import { hasEnded } from '../../core/runs.ts';
import { isBot } from '../bots/bot.ts';
import { runBot } from '../bots/run.ts';
import type { Context } from '../context.ts';
import { withCourier } from '../effects/courier.ts';
import { retryWritesOf } from '../effects/outbox.ts';
import { withGoalCalls } from '../goals/host-calls.ts';
import type { Run } from '../ledger/runs.ts';
import { instructionsForRun, readInstructions } from '../loops/instructions.ts';
import { runJob, WorkerDied, type Job } from '../supervisor/job.ts';
import { scrub } from '../vault/scrub.ts';
import { concludeRun } from './conclude.ts';
import { grantOf, runCalls } from './host-calls.ts';
import { changeRun, runNamed } from './record.ts';
import { interruptRun, stopShort, waitOut } from './set-aside.ts';
import { laneOf, usesAgent } from './situation.ts';
import { tidyDaily } from './worktrees.ts';

/** Claims an admitted run and its lane, and sees it through to its end or its next wait. */
export function startRun(context: Context, run: Run, loop: LoopConfig, agent: AgentName): void {
  const { live, clock, platform, log } = context;
  changeRun(context, run.id, {
    status: 'running',
    reason:
      agent === loop.agent
        ? t('Running.')
        : t('Running with {{agent}}, the fallback.', { agent: AGENTS[agent].title }),
    agent: usesAgent(loop, run) ? agent : undefined,
    // A run that began as a rehearsal stays one, whatever the loop has become since.
    writes: run.rehearse || (run.startedAt && run.writes === 'rehearse') ? 'rehearse' : loop.writes,
    startedAt: run.startedAt ?? instant(clock.now()),
    waitingUntil: undefined,
    retryAt: undefined,
    problem: undefined,
  });
  log.info('run started', { run: run.id, agent });

  const stop = new AbortController();
  const ended = withCourier(context, loop.id, () => execute(context, run, loop, agent, stop.signal))
    .finally(() => {
      live.runs.delete(run.id);
      if (live.runs.size === 0) platform.keepAwake(false);
    })
    // An end that could not be recorded wakes nobody, or a full disk would start worker after worker.
    .then(context.wake, (error: unknown) =>
      log.error('run was not recorded', { run: run.id, error: toProblem(error).message }),
    );
  if (live.runs.size === 0) platform.keepAwake(true);
  live.runs.set(run.id, { loop: loop.id, lane: laneOf(loop), stop, ended });
}

async function execute(
  context: Context,
  run: Run,
  loop: LoopConfig,
  agent: AgentName,
  signal: AbortSignal,
): Promise<void> {
  const { clock, vault, live } = context;
  let toldToStop = false;
  try {
    await Promise.race([retryWritesOf(context, loop.id), once(signal, 'abort')]);
    const job: Job<'run'> = {
      name: 'run',
      input: {
        loop,
        agent,
        instructions: instructionsForRun(context, loop.id),
        ownInstructions: readInstructions(context, loop.id),
        timeZone: loop.tz ?? clock.timeZone(),
        only: run.only,
        errand: run.errand,
        request: run.request,
        question: run.question,
        finished: run.finished,
      },
      grant: grantOf(context, loop),
      calls: withGoalCalls(
        context,
        run.id,
        loop,
        runCalls(context, run.id, loop, () => (toldToStop = true)),
      ),
      signal,
    };
    const result = await (isBot(loop) ? runBot(context, run.id, job) : runJob(context, job));
    const { problems, deferred } = scrub(RunResult, result, vault.known());
    changeRun(context, run.id, { unseen: problems, deferred });
    if (toldToStop) stopShort(context, runNamed(context, run.id), loop);
    else concludeRun(context, run.id, { how: 'finished' });
  } catch (error) {
    const problem = toProblem(error);
    if (signal.aborted) concludeRun(context, run.id, { how: 'stopped', reason: problem.message });
    else if (live.quitting) interruptRun(context, run.id, t('Interrupted, because Loop X quit.'), false);
    else if (error instanceof WorkerDied)
      interruptRun(context, run.id, t('Interrupted. {{cause}}', { cause: problem.message }), true);
    else if (isTransient(problem)) waitOut(context, runNamed(context, run.id), problem);
    else concludeRun(context, run.id, { how: 'failed', problem });
  }
  // Still inside the lane, so that no run is using a worktree meanwhile.
  if (laneOf(loop) === 'full' && !live.quitting && hasEnded(runNamed(context, run.id).status))
    await tidyDaily(context);
}
