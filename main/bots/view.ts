import type { BotView } from '../../core/api/bots.ts';
import { DAY, instant } from '../../core/basics.ts';
import { isHibernating } from '../../core/bots/seat.ts';
import type { BotStanding } from '../../core/bots/standing.ts';
import type { Problem } from '../../core/problem.ts';
import { clippedLine } from '../../core/text/plain.ts';
import type { Context } from '../context.ts';
import { titleOf } from '../loops/kinds.ts';
import { isPaused } from '../scheduler/pause.ts';
import { allBots, spentBy, type Bot } from './bot.ts';
import { whyDeaf } from './listener.ts';
import { pairingUntil } from './pairing.ts';

export function botView(context: Context, bot: Bot): BotView {
  const { ledger, clock } = context;
  const { identity, owner, channels, lastUsedAt } = bot.seat;
  const wakes = ledger.chatWakes.since(bot.id, instant(clock.now() - DAY));
  const people = new Map(wakes.map(({ person }) => [person.id, person.name]));
  return {
    id: bot.id,
    title: titleOf(bot.loop),
    account: bot.account || undefined,
    ...botStanding(context, bot),
    identity,
    owner,
    channels,
    lastUsedAt,
    pairingUntil: pairingUntil(context, bot),
    usage: [...people].map(([id, name]) => ({
      id,
      name,
      isOwner: id === owner?.id,
      ...spentBy(context, bot.id, id),
    })),
    reminders: ledger.chatWakes.inState(bot.id, 'later').map(({ channel, thread, at, person, message }) => ({
      channel,
      thread,
      at,
      person,
      about: clippedLine(ledger.chatMessages.get(bot.id, channel, message)?.text ?? '', 200),
    })),
  };
}

export function botStanding(context: Context, bot: Bot): BotStanding {
  const { links, deaths } = context.live.chat;
  const link = links.get(bot.id);
  const problem = whyDeaf(context, bot, allBots(context)) ?? (link ? link.problem : deaths?.problem);
  return { state: stateOf(context, bot, problem), problem };
}

function stateOf(context: Context, { id, seat }: Bot, problem: Problem | undefined): BotView['state'] {
  if (isPaused(context, id)) return 'paused';
  if (problem) return 'offline';
  if (context.live.chat.links.get(id)?.state !== 'connected') return 'connecting';
  if (!seat.owner) return 'unpaired';
  return isHibernating(seat, context.clock.now()) ? 'hibernating' : 'listening';
}
