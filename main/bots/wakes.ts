import { instant, MINUTE } from '../../core/basics.ts';
import { reachIn } from '../../core/bots/seat.ts';
import type { ChatPlace } from '../../core/capabilities/chat.ts';
import type { Context } from '../context.ts';
import { keyOf } from '../effects/door.ts';
import type { Wake } from '../ledger/chat-wakes.ts';
import type { Bot } from './bot.ts';
import { listUnanswered } from './cards.ts';

/** Or an agent could keep itself awake for ever. */
export const MOST_REMINDERS = 3;

export function isSamePlace(one: ChatPlace, other: ChatPlace): boolean {
  return one.channel === other.channel && one.thread === other.thread;
}

/** Oldest first. Rights are those of this moment, not of when the message came. */
export function dueWakes({ ledger }: Context, bot: Bot): Wake[] {
  return ledger.chatWakes.inState(bot.id, 'due').filter((wake) => mayServe(bot, wake));
}

export function mayServe({ seat, settings }: Bot, { channel, person }: Wake): boolean {
  const reach = reachIn(seat, channel);
  if (!reach || seat.channels.find(({ id }) => id === channel)?.level === 'nothing') return false;
  return person.id === seat.owner?.id || (settings.teammates && reach === 'shared');
}

/** With `why`, its message is listed as unanswered. Returns whether that made a new card. */
export function settleWake(context: Context, bot: Bot, wake: Wake, why?: string): boolean {
  const { ledger, changes } = context;
  const message = ledger.chatMessages.get(bot.id, wake.channel, wake.message);
  changes.announce('status');
  return ledger.transaction(() => {
    ledger.chatWakes.put({ ...wake, state: 'settled' });
    if (message) ledger.chatMessages.put({ ...message, run: wake.run ?? message.run });
    return message && why ? listUnanswered(context, bot, message, why) : false;
  });
}

export function reminderIn({ ledger }: Context, bot: string, place: ChatPlace): Wake | undefined {
  return ledger.chatWakes.inState(bot, 'later').find((wake) => isSamePlace(wake, place));
}

/** Whether the thread had one. */
export function cancelReminder(context: Context, bot: string, place: ChatPlace): boolean {
  const reminder = reminderIn(context, bot, place);
  if (reminder) context.ledger.chatWakes.remove(reminder.id);
  return reminder !== undefined;
}

/** A thread has one reminder, which each send replaces. Returns whether it has one now. */
export function setReminder(context: Context, after: Wake, minutes: number): boolean {
  cancelReminder(context, after.bot, after);
  if (minutes === 0 || after.reminders >= MOST_REMINDERS) return false;
  context.ledger.chatWakes.put({
    ...after,
    id: keyOf(after.id, 'reminder'),
    reminders: after.reminders + 1,
    at: instant(context.clock.now() + minutes * MINUTE),
    state: 'later',
    run: undefined,
    answered: undefined,
  });
  return true;
}
