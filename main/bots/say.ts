import { instant } from '../../core/basics.ts';
import { reachIn } from '../../core/bots/seat.ts';
import { fitReply } from '../../core/bots/speech.ts';
import type { ChatPlace } from '../../core/capabilities/chat.ts';
import type { EffectOf } from '../../core/effects.ts';
import type { Context } from '../context.ts';
import { journalNotice, keyOf } from '../effects/door.ts';
import type { Bot } from './bot.ts';

// What code, and no model, says through a bot. `about` makes the key, so each is said once.

export function say(context: Context, bot: Bot, place: ChatPlace, about: string, text: string): void {
  const { channel, thread } = place;
  notice(context, bot, about, { kind: 'chat.send', channel, thread, ...fitReply(text) });
}

export function sayToOwner(context: Context, bot: Bot, about: string, text: string): void {
  const { owner } = bot.seat;
  if (owner) say(context, bot, { channel: owner.channel, thread: owner.channel }, about, text);
}

/** Tells a teammate that their budget is spent, at most once an hour however often they ask. */
export function markOverBudget(
  context: Context,
  bot: Bot,
  { channel, thread, id, sender }: ChatPlace & { id: string; sender: { id: string } },
  body: string,
): void {
  const [hour] = instant(context.clock.now()).split(':');
  const mark = { kind: 'chat.mark', channel, thread, message: id, state: 'blocked', body } as const;
  notice(context, bot, `budget/${sender.id}/${hour}`, mark);
}

/** A bot that does not act writes nothing where others can see it. */
function notice(
  context: Context,
  bot: Bot,
  about: string,
  effect: EffectOf<'chat.send' | 'chat.mark'>,
): void {
  const reach = reachIn(bot.seat, effect.channel);
  if (reach !== 'private' && (reach !== 'shared' || bot.loop.writes !== 'act')) return;
  journalNotice(context, bot.loop, keyOf(bot.id, about), { role: 'notice', account: bot.account, effect });
  context.wake();
}
