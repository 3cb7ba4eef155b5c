import { DAY, instant } from '../../core/basics.ts';
import { parseCommand } from '../../core/bots/commands.ts';
import { isFromOwner, reachIn } from '../../core/bots/seat.ts';
import { decideWake, isAddressed, type WakeVerdict } from '../../core/bots/wake.ts';
import type { ChatMessage } from '../../core/capabilities/chat.ts';
import { t } from '../../core/i18n/index.ts';
import { clip } from '../../core/text/plain.ts';
import { redact } from '../../core/text/secrets.ts';
import { lastRestore } from '../backups/caution.ts';
import type { Context } from '../context.ts';
import { keyOf } from '../effects/door.ts';
import type { MessageRow } from '../ledger/chat-messages.ts';
import { changeSeat, findBot, spentBy, type Bot } from './bot.ts';
import { listUnanswered, tellOfUnanswered } from './cards.ts';
import { onInvitation } from './channels.ts';
import { tryPairing } from './pairing.ts';
import { obey } from './review.ts';
import { markOverBudget } from './say.ts';
import { cancelReminder } from './wakes.ts';

export const LONGEST_MESSAGE = 8000;
const MOST_DAYS_KEPT = 30;
/** Main must stay responsive, so a long catch-up is judged a little at a time. */
const JUDGED_AT_ONCE = 100;

/** Messages from before this time are not kept. */
export function keptSince({ clock, platform }: Context): string {
  return instant(clock.now() - Math.min(MOST_DAYS_KEPT, platform.preferences().retentionDays) * DAY);
}

/** Stores a message once, however often it is delivered. It is judged after the service has its acknowledgement. */
export function storeMessage(context: Context, bot: Bot, message: ChatMessage, isLive: boolean): void {
  const { ledger, vault, clock } = context;
  if (message.at < keptSince(context) || ledger.chatMessages.get(bot.id, message.channel, message.id)) return;
  const text = redact(clip(message.text, LONGEST_MESSAGE), vault.known());
  const heardAt = isLive ? instant(clock.now()) : undefined;
  ledger.chatMessages.put({ ...message, text, heardAt, bot: bot.id, isRead: message.sender.kind === 'self' });
  context.wake();
}

/** Gives each stored message its verdict, in one transaction with all that follows from it. */
export function judgeMessages(context: Context): void {
  const { ledger, changes } = context;
  const messages = ledger.chatMessages.unjudged(JUDGED_AT_ONCE);
  for (const message of messages) {
    ledger.transaction(() => {
      const bot = findBot(context, message.bot);
      const judged = bot ? judge(context, bot, message) : { verdict: t('The loop was removed.') };
      ledger.chatMessages.put({ ...message, ...judged });
    });
  }
  if (messages.length > 0) changes.announce('status');
  if (messages.length === JUDGED_AT_ONCE) context.wake();
}

function judge(context: Context, bot: Bot, message: MessageRow): Partial<MessageRow> {
  const { ledger, clock } = context;
  const { seat, settings } = bot;
  const { channel, thread, sender } = message;
  const paired = tryPairing(context, bot, message);
  if (paired) return { verdict: paired, text: '', isRead: true };

  const hearing = {
    now: clock.now(),
    seat,
    settings,
    message: { ...message, at: message.heardAt ?? message.at },
    isAwaited: sender.kind === 'person' && cancelReminder(context, bot.id, message),
    spent: spentBy(context, bot.id, sender.id),
  };
  const { answer, reason: verdict } = afterRestore(context, message, decideWake(hearing));
  switch (answer) {
    case 'binding':
    case 'channel':
      if (message.mentionsBot && !message.isDirect && isFromOwner(seat, message))
        askToAdmit(context, bot, message);
      // Only its id is kept, to know it when it comes again.
      return { verdict, text: '', isRead: true };
    case 'sender':
    case 'level':
      return { verdict };
    case 'late':
      if (isAddressed(hearing) && listUnanswered(context, bot, message, verdict))
        tellOfUnanswered(context, bot, verdict);
      return { verdict, isRead: true };
    case 'budget':
      if (isAddressed(hearing)) markOverBudget(context, bot, message, verdict);
      return { verdict, isRead: true };
    case 'wake':
      break;
  }

  const at = instant(clock.now());
  changeSeat(context, bot.id, { lastUsedAt: at });
  const command = reachIn(seat, channel) === 'private' ? parseCommand(message.text) : undefined;
  if (command) {
    obey(context, bot.id, message, command);
    return { verdict: t('It is a command, which no model reads.'), isRead: true };
  }
  ledger.chatWakes.put({
    id: keyOf(bot.id, channel, message.id),
    bot: bot.id,
    channel,
    thread,
    message: message.id,
    person: sender,
    reminders: 0,
    at,
    state: 'due',
  });
  return { verdict };
}

/** A restored ledger hears again what has been answered or obeyed since its backup. */
function afterRestore({ ledger }: Context, { at }: MessageRow, verdict: WakeVerdict): WakeVerdict {
  const restore = ['wake', 'late', 'budget'].includes(verdict.answer) ? lastRestore(ledger) : undefined;
  return restore && Date.parse(at) <= Date.parse(restore.at)
    ? { answer: 'late', reason: t('It came before a backup was restored, and may have been answered.') }
    : verdict;
}

/** Some services have no invitation for one channel, so the owner's mention there stands for one. */
function askToAdmit(context: Context, bot: Bot, { channel: id, workspace }: ChatMessage): void {
  const name = context.live.chat.links.get(bot.id)?.channels?.find((one) => one.id === id)?.name ?? id;
  onInvitation(context, bot, { id, name, workspace }, undefined);
}
