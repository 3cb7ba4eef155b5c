import { instant, MINUTE } from '../../core/basics.ts';
import { reachIn } from '../../core/bots/seat.ts';
import { isLate, whyOverBudget } from '../../core/bots/wake.ts';
import type { ChatPlace } from '../../core/capabilities/chat.ts';
import { t } from '../../core/i18n/index.ts';
import { hasEnded } from '../../core/runs.ts';
import type { Context } from '../context.ts';
import { keyOf } from '../effects/door.ts';
import type { Wake } from '../ledger/chat-wakes.ts';
import { createRun } from '../runs/record.ts';
import { isPaused } from '../scheduler/pause.ts';
import { spentBy, type Bot } from './bot.ts';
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

/** With `why`, the owner is told that its message got no answer. */
export function settleWake(context: Context, bot: Bot, wake: Wake, why?: string): void {
  const { ledger, changes } = context;
  const message = ledger.chatMessages.get(bot.id, wake.channel, wake.message);
  ledger.transaction(() => {
    ledger.chatWakes.put({ ...wake, state: 'settled' });
    if (message) ledger.chatMessages.put({ ...message, run: wake.run ?? message.run });
    if (message && why) listUnanswered(context, bot, message, why);
  });
  changes.announce('status');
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
  });
  return true;
}

/** Gives the bot a run if it has something to answer. Returns when its next reminder is. */
export function claimChatWakes(context: Context, bot: Bot): number {
  const { ledger, clock } = context;
  if (isPaused(context, bot.id)) return Infinity;
  const reminders = ledger.chatWakes.inState(bot.id, 'later');
  const hasCome = ({ at }: Wake): boolean => Date.parse(at) <= clock.now();
  for (const reminder of reminders.filter(hasCome)) remind(context, bot, reminder);

  const open = ledger.runs.open(bot.id);
  if (open.every(({ status }) => status !== 'running')) dropHopeless(context, bot);
  const [first] = open.length === 0 ? dueWakes(context, bot) : [];
  if (first) {
    const reason = first.reminders > 0 ? t('A reminder has come due.') : t('It was spoken to.');
    ledger.transaction(() => {
      const { id } = createRun(context, bot.loop, { trigger: 'chat', reason });
      ledger.chatWakes.put({ ...first, run: id });
    });
  }
  return Math.min(...reminders.filter((wake) => !hasCome(wake)).map(({ at }) => Date.parse(at)));
}

function remind(context: Context, bot: Bot, reminder: Wake): void {
  const { person } = reminder;
  const isOwners = person.id === bot.seat.owner?.id;
  if (!isOwners && whyOverBudget(spentBy(context, bot.id, person.id), bot.settings))
    context.ledger.chatWakes.remove(reminder.id);
  else context.ledger.chatWakes.put({ ...reminder, state: 'due', at: instant(context.clock.now()) });
}

/** A wake has one run. If that fails, or cannot start while an answer is still of use, the owner is told. */
function dropHopeless(context: Context, bot: Bot): void {
  const { ledger, clock } = context;
  for (const wake of ledger.chatWakes.inState(bot.id, 'due')) {
    const run = wake.run === undefined ? undefined : ledger.runs.get(wake.run);
    if (!mayServe(bot, wake)) settleWake(context, bot, wake);
    else if (run && hasEnded(run.status) && run.status !== 'done') settleWake(context, bot, wake, run.reason);
    else if (wake.reminders === 0 && isLate(wake.at, clock.now(), bot.settings))
      settleWake(context, bot, wake, t('Loop X could not get to it in time.'));
  }
}
