import { createHash, randomInt } from 'node:crypto';
import { instant, MINUTE } from '../../core/basics.ts';
import { pairingCodeIn } from '../../core/bots/commands.ts';
import type { ChatMessage } from '../../core/capabilities/chat.ts';
import { t } from '../../core/i18n/index.ts';
import type { Context } from '../context.ts';
import { titleOf } from '../loops/kinds.ts';
import { notifyOwner } from '../notices.ts';
import { botNamed, changeSeat, type Bot } from './bot.ts';
import { codeOf } from './review.ts';
import { say } from './say.ts';

const GOOD_FOR = 10 * MINUTE;
/** Twelve of these are 60 bits, which nobody guesses at a chat's pace. */
const LETTERS = '23456789ABCDEFGHJKLMNPQRSTUVWXYZ';

/** Only someone at this Mac sees the code, so whoever sends it is the owner. It replaces any earlier one. */
export function startPairing(context: Context, { id }: Bot): { code: string; until: string } {
  const group = (): string => Array.from({ length: 4 }, () => LETTERS[randomInt(LETTERS.length)]).join('');
  const code = ['LOOP', group(), group(), group()].join('-');
  const until = instant(context.clock.now() + GOOD_FOR);
  changeSeat(context, id, { pairing: { hash: hashOf(code), until } });
  context.changes.announce('status');
  return { code, until };
}

export function unpair(context: Context, { id, seat }: Bot): void {
  if (seat.owner) context.ledger.chatMessages.forgetChannel(id, seat.owner.channel);
  changeSeat(context, id, { owner: undefined, pairing: undefined });
  context.changes.announce('status');
}

export function pairingUntil({ clock }: Context, { seat: { pairing } }: Bot): string | undefined {
  return pairing && Date.parse(pairing.until) > clock.now() ? pairing.until : undefined;
}

/** The verdict on a message that holds the code, and undefined for any other. */
export function tryPairing(context: Context, bot: Bot, message: ChatMessage): string | undefined {
  const code = pairingCodeIn(message.text);
  if (!code || !pairingUntil(context, bot) || hashOf(code) !== bot.seat.pairing?.hash) return undefined;
  const { sender, channel, isDirect } = message;
  const place = { screen: 'loops', id: bot.id } as const;
  if (!isDirect || sender.kind !== 'person') {
    changeSeat(context, bot.id, { pairing: undefined });
    const body = t(
      'Others could see the pairing code, so it no longer works. Send a new one by direct message.',
    );
    notifyOwner(context, { title: titleOf(bot.loop), body, place });
    return body;
  }
  if (bot.seat.owner?.id !== sender.id) unpair(context, bot);
  changeSeat(context, bot.id, {
    owner: { id: sender.id, name: sender.name, channel, pairedAt: message.at },
    pairing: undefined,
    lastUsedAt: instant(context.clock.now()),
    told: context.ledger.cards.all().map(codeOf),
  });
  const welcome = t(
    'We are paired. Ask me here about your own work, or send “review” to see what waits for you.',
  );
  say(context, botNamed(context, bot.id), message, `paired/${channel}/${message.id}`, welcome);
  const body = t('Paired with {{name}}.', { name: sender.name });
  notifyOwner(context, { title: titleOf(bot.loop), body, place });
  return body;
}

function hashOf(code: string): string {
  return createHash('sha256').update(code).digest('hex');
}
