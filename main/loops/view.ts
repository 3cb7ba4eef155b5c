import type { LoopView } from '../../core/api/loops.ts';
import type { LoopConfig } from '../../core/loop-config.ts';
import { describePermissions } from '../../core/policy.ts';
import { findBot } from '../bots/bot.ts';
import { botStanding } from '../bots/view.ts';
import type { Context } from '../context.ts';
import { awaitsAcceptance } from '../custom/unaccepted.ts';
import { writerOf } from '../effects/door.ts';
import { runSummary } from '../runs/views.ts';
import { ownPause } from '../scheduler/pause.ts';
import { titleOf } from './kinds.ts';
import { loopProblem } from './validate.ts';

const RECENT_RUNS = 10;

export function loopView(context: Context, loop: LoopConfig): LoopView {
  const { ledger } = context;
  const pause = ownPause(context, loop.id);
  const open = ledger.runs.open(loop.id);
  const current = open.find(({ status }) => status === 'running') ?? open[0];
  const bot = findBot(context, loop.id);
  return {
    ...loop,
    title: titleOf(loop),
    paused: pause !== undefined,
    pausedUntil: pause?.until,
    nextAt: ledger.cursors.get(loop.id)?.nextAt,
    current: current && runSummary(current),
    recent: ledger.runs.recent(loop.id, RECENT_RUNS),
    permissions: describePermissions(writerOf(context, loop)),
    awaitsAcceptance: awaitsAcceptance(ledger, loop) || undefined,
    bot: bot && botStanding(context, bot),
    problem: loopProblem(ledger, loop),
  };
}
