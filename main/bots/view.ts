import type { BotView } from '../../core/api/bots.ts';
import { DAY, instant } from '../../core/basics.ts';
import { isHibernating } from '../../core/bots/seat.ts';
import type { Problem } from '../../core/problem.ts';
import type { Context } from '../context.ts';
import { titleOf } from '../loops/kinds.ts';
import { isPaused } from '../scheduler/pause.ts';
import { allBots, spentBy, type Bot } from './bot.ts';
import { whyDeaf } from './listener.ts';
import { pairingUntil } from './pairing.ts';

export function botView(context: Context, bot: Bot): BotView {
  const { ledger, clock, live } = context;
  const { identity, owner, channels, lastUsedAt } = bot.seat;
  const link = live.chat.links.get(bot.id);
  const problem =
    whyDeaf(context, bot, allBots(context)) ?? (link ? link.problem : live.chat.deaths?.problem);
  const wakes = ledger.chatWakes.since(bot.id, instant(clock.now() - DAY));
  const people = new Map(wakes.map(({ person }) => [person.id, person.name]));
  return {
    id: bot.id,
    title: titleOf(bot.loop),
    account: bot.account || undefined,
    state: stateOf(context, bot, problem),
    problem,
    identity,
    owner,
    channels,
    lastUsedAt,
    pairingUntil: pairingUntil(context, bot),
    usage: [...people].map(([id, name]) => ({
      name,
      isOwner: id === owner?.id,
      ...spentBy(context, bot.id, id),
    })),
  };
}

function stateOf(context: Context, { id, seat }: Bot, problem: Problem | undefined): BotView['state'] {
  if (isPaused(context, id)) return 'paused';
  if (problem) return 'offline';
  if (context.live.chat.links.get(id)?.state !== 'connected') return 'connecting';
  if (!seat.owner) return 'unpaired';
  return isHibernating(seat, context.clock.now()) ? 'hibernating' : 'listening';
}
