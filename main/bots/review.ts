import { CARD_CODE_LENGTH, type OwnerCommand } from '../../core/bots/commands.ts';
import type { ChatMessage } from '../../core/capabilities/chat.ts';
import type { Effect } from '../../core/effects.ts';
import { plural, t } from '../../core/i18n/index.ts';
import { describeProblem, toProblem } from '../../core/problem.ts';
import { clip, oneLine } from '../../core/text/plain.ts';
import type { Context } from '../context.ts';
import { isSharedCard, itemOf } from '../effects/cards.ts';
import { keyOf } from '../effects/door.ts';
import { approve, reject } from '../effects/review.ts';
import { answer } from '../goals/commands.ts';
import type { Card } from '../ledger/cards.ts';
import { quietHoursEnd } from '../notices.ts';
import { changeSeat, findBot, type Bot } from './bot.ts';
import { say, sayToOwner } from './say.ts';

const MOST_LISTED = 20;
const MOST_SENT_AT_ONCE = 3;
const LONGEST_ANSWER = 1000;

/** A card that is replaced gets another code, so nobody approves what they have not seen. */
export function codeOf({ id, createdAt }: Card): string {
  return keyOf(id, createdAt).slice(0, CARD_CODE_LENGTH);
}

/** Sends the owner each new card that needs a decision. */
export function tellOfCards(context: Context, bot: Bot): void {
  const { ledger } = context;
  const { owner, told } = bot.seat;
  if (!owner || !bot.settings.sendsReview || quietHoursEnd(context)) return;
  const cards = ledger.cards.all().filter(needsDecision);
  const fresh = cards.filter((card) => !told.includes(codeOf(card)));
  if (fresh.length === 0) return;
  ledger.transaction(() => {
    if (fresh.length > MOST_SENT_AT_ONCE)
      sayToOwner(context, bot, fresh.map(codeOf).join(), listText(context));
    else for (const card of fresh) sayToOwner(context, bot, `card/${codeOf(card)}`, cardText(context, card));
    changeSeat(context, bot.id, { told: cards.map(codeOf) });
  });
}

/** Acts once the message's verdict is committed, so a crash can lose a command but never repeat one. */
export function obey(context: Context, id: string, message: ChatMessage, command: OwnerCommand): void {
  const { live, log } = context;
  const carryOut = async (): Promise<void> => {
    const reply = await decide(context, command).catch((error: unknown) => describeProblem(toProblem(error)));
    const bot = live.quitting ? undefined : findBot(context, id);
    if (bot) say(context, bot, message, `command/${message.channel}/${message.id}`, reply);
  };
  queueMicrotask(() => {
    carryOut().catch((error: unknown) =>
      log.error('a chat command failed', { error: toProblem(error).message }),
    );
  });
}

async function decide(context: Context, command: OwnerCommand): Promise<string> {
  if (command.verb === 'review') return listText(context);
  const [card, twin] = context.ledger.cards.all().filter((one) => codeOf(one) === command.code);
  if (!card) return t('Nothing waits under that code. It may have been decided already.');
  if (twin) return t('Decide this one in the app.');
  if (command.verb === 'show') return cardText(context, card);
  if (command.verb === 'answer') {
    if (!card.gate) return t('This one takes “approve” or “reject”.');
    const given = answer(context, card.gate.goal, card.gate.id, {
      choice: clip(command.text, LONGEST_ANSWER),
    });
    return t('You answered “{{answer}}”.', { answer: given.answer?.label ?? '' });
  }
  if (command.verb === 'reject') {
    reject(context, card.id);
    return t('Rejected.');
  }
  const { status, message } = await approve(context, card.id);
  // A failure's words may name what the card keeps out of chat.
  return status === 'failed' ? t('Not delivered. It waits for you in Review.') : message;
}

function needsDecision(card: Card): boolean {
  return (card.kind === 'held' && !isSharedCard(card)) || ['request', 'gate', 'offer'].includes(card.kind);
}

function listText(context: Context): string {
  const cards = context.ledger.cards.all();
  if (cards.length === 0) return t('Nothing waits for you.');
  return [
    plural(cards.length, '{{count}} card waits for you.', '{{count}} cards wait for you.'),
    t('Send “show”, “approve” or “reject” with a code.'),
    ...cards.slice(-MOST_LISTED).map((card) => `${codeOf(card)}  ${clip(headingOf(context, card), 80)}`),
  ].join('\n');
}

/** As in a digest, a confidential item gives only its reference. */
function cardText(context: Context, card: Card): string {
  const item = itemOf(context, card);
  const words = context.ledger.effects.of(card.id).flatMap(({ effect }) => wordsOf(effect));
  const code = codeOf(card);
  const how = card.gate
    ? t('Send “answer {{code}}” and your choice.', { code })
    : t('Send “approve {{code}}” or “reject {{code}}”.', { code });
  const options = card.gate?.options.map(({ label }) => `- ${label}`).join('\n');
  const details = item?.confidential ? [t('The details are in the app.')] : [card.reason, options, ...words];
  return [`${headingOf(context, card)}\n${how}`, ...details].filter(Boolean).join('\n\n');
}

function headingOf(context: Context, card: Card): string {
  const item = itemOf(context, card);
  return oneLine(item?.confidential ? item.reference : `${item?.reference ?? ''} ${card.title}`);
}

/** A mail draft's words stay in the app. */
function wordsOf(effect: Effect): string[] {
  if (effect.kind === 'mail.draft' || !('body' in effect)) return [];
  return [clip('title' in effect ? `${effect.title}\n${effect.body}` : effect.body, 20_000)];
}
