import type { Situation } from '../../core/admission.ts';
import { AgentName } from '../../core/agents.ts';
import { isAgentless } from '../../core/goals/manifest.ts';
import { THREADS_AT_ONCE } from '../../core/bots/settings.ts';
import type { LoopConfig } from '../../core/loop-config.ts';
import { nextMidnight } from '../../core/schedule.ts';
import { today } from '../agents/usage.ts';
import { isBot } from '../bots/bot.ts';
import type { ActiveRun, Context } from '../context.ts';
import type { Run } from '../ledger/runs.ts';
import { manifestOf } from '../loops/kinds.ts';
import { loopProblem } from '../loops/validate.ts';
import { pauseEnd } from '../scheduler/pause.ts';
import { loopOf } from './record.ts';

/** Long work has a lane of its own, so that it never delays the short. */
export function laneOf(loop: LoopConfig): ActiveRun['lane'] {
  const { mode, punctual, isLong } = manifestOf(loop);
  if (punctual) return 'punctual';
  if (isBot(loop)) return `bot/${loop.id}`;
  return mode === 'full' || isLong ? 'full' : 'light';
}

export function usesAgent(loop: LoopConfig, run?: Run): boolean {
  return run?.errand !== 'without-agent' && manifestOf(loop).mode !== undefined && !isAgentless(loop);
}

/** Gathers what admission weighs for this run. */
export function situationOf(context: Context, run: Run): Situation {
  const { ledger, live, clock, platform } = context;
  const now = clock.now();
  const loop = loopOf(context, run);
  const pausedUntil = run.despitePause ? 0 : pauseEnd(context, run.loop);
  const agents = loop && usesAgent(loop, run) ? AgentName.options : [];
  const punctual = loop && laneOf(loop) === 'punctual';
  const { outcomes, usage } = ledger.days.get(today(context), run.loop);
  return {
    now,
    run: {
      byHand: run.byHand ?? false,
      isFreshSlot: run.slots !== undefined && run.startedAt === undefined,
      resumes: run.resumes ?? 0,
      retry: run.retryAt && run.problem ? { at: Date.parse(run.retryAt), problem: run.problem } : undefined,
    },
    loop,
    problem: loop && loopProblem(ledger, loop),
    pause: pausedUntil > now ? { until: pausedUntil === Infinity ? undefined : pausedUntil } : undefined,
    busy: loop && busyWith(context, run, loop),
    power: { ...live.power, online: platform.isOnline() },
    allowances: Object.fromEntries(agents.map((name) => [name, ledger.agents.get(name)])),
    punctual,
    reservePercent: punctual ? 0 : platform.preferences().reservePercent,
    today: {
      items: Object.values(outcomes).reduce((sum, count) => sum + count, 0),
      tokens: usage.inputTokens + usage.outputTokens,
      endsAt: nextMidnight(clock.timeZone(), now),
    },
  };
}

function busyWith({ live }: Context, run: Run, loop: LoopConfig): Situation['busy'] {
  const others = [...live.runs].filter(([id]) => id !== run.id).map(([, active]) => active);
  const own = others.filter((active) => active.loop === loop.id);
  if (isBot(loop)) return own.length >= THREADS_AT_ONCE ? 'loop' : undefined;
  if (own.length > 0) return 'loop';
  return others.some(({ lane }) => lane === laneOf(loop)) ? 'lane' : undefined;
}
