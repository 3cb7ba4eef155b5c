import { AgentName } from '../../core/agents.ts';
import { instant, MINUTE } from '../../core/basics.ts';
import type { Context } from '../context.ts';
import { saveGoal } from '../goals/store.ts';
import { changeRun } from '../runs/record.ts';

/**
 * Every wait is stored as a time of day, so a clock that is set back would make each that much longer, and keep
 * an access token past its end. Trying too soon costs one request, so they all end.
 */
export function noticeSetBack(context: Context): void {
  const { ledger, live, clock, log } = context;
  const now = clock.now();
  const lookedAt =
    live.lookedAt ?? Math.max(...ledger.cursors.all().map(({ through }) => Date.parse(through)));
  if (lookedAt - now >= MINUTE) {
    log.info('the clock was set back', { minutes: Math.round((lookedAt - now) / MINUTE) });
    endWaitsInMemory(context);
    ledger.transaction(() => endStoredWaits(context, lookedAt - now));
  }
  live.lookedAt = now;
}

function endWaitsInMemory({ live, clock }: Context): void {
  const now = clock.now();
  if ((live.power.wokeAt ?? 0) > now) live.power = { ...live.power, wokeAt: now };
  live.startedAt = Math.min(live.startedAt, now);
  live.chat.deaths = undefined;
  for (const held of live.tokens.values()) held.access = undefined;
  // No time at all marks a message that is on its way.
  for (const [channel, at] of live.channelFreeAt) if (at < Infinity) live.channelFreeAt.delete(channel);
}

function endStoredWaits(context: Context, by: number): void {
  const { ledger, clock } = context;
  const earlier = (time: string): string => instant(Date.parse(time) - by);
  for (const { id, retryAt } of ledger.runs.open())
    if (retryAt) changeRun(context, id, { retryAt: undefined });
  for (const batch of ledger.batches.inState('open')) {
    ledger.batches.put({ ...batch, nextTryAt: undefined });
    // The minute between two look-ups is what keeps a write from being doubled, so it starts again.
    for (const effect of ledger.effects.of(batch.id))
      if (effect.absentAt) ledger.effects.put({ ...effect, absentAt: instant(clock.now()) });
  }
  for (const name of AgentName.options)
    if (ledger.agents.get(name).limitedUntil) ledger.agents.update(name, { limitedUntil: undefined });
  for (const goal of ledger.goals.unfinished())
    saveGoal(context, { ...goal, restsUntil: earlier(goal.restsUntil) });
  ledger.state.set('tidied-at', instant(0));
}
