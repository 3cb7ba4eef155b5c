import type { ChatMessage } from '../../core/capabilities/chat.ts';
import { plural, t } from '../../core/i18n/index.ts';
import { clippedLine } from '../../core/text/plain.ts';
import type { Context } from '../context.ts';
import { putCard } from '../effects/cards.ts';
import { keyOf } from '../effects/door.ts';
import type { Card } from '../ledger/cards.ts';
import { titleOf } from '../loops/kinds.ts';
import { notifyOwner } from '../notices.ts';
import type { Bot } from './bot.ts';

/** Other people cause these cards, so they cannot be allowed to bury Review. */
const MOST_REQUESTS = 20;
const MOST_LISTED = 30;

export function hasRoomForRequest({ ledger }: Context, bot: Bot): boolean {
  return ledger.cards.ofLoop(bot.id).filter(({ kind }) => kind === 'request').length < MOST_REQUESTS;
}

export function putRequest(
  context: Context,
  bot: Bot,
  card: Pick<Card, 'id' | 'title' | 'reason' | 'bot'>,
): void {
  putCard(context, { ...card, kind: 'request', loop: bot.id });
  notifyOwner(context, {
    title: titleOf(bot.loop),
    body: card.title,
    place: { screen: 'review', id: card.id },
  });
}

/** Adds a message to the bot's one card of those that got no answer. Returns whether the card is new. */
export function listUnanswered(context: Context, bot: Bot, message: ChatMessage, why: string): boolean {
  const id = unansweredCard(bot);
  const matter = context.ledger.cards.get(id)?.bot;
  const before = matter?.type === 'unanswered' ? matter : { count: 0, messages: [] };
  const { sender, text, at, url } = message;
  const added = { from: sender.name, text: clippedLine(text, 200), at, url, why };
  const messages = [...before.messages, added].slice(-MOST_LISTED);
  const count = before.count + 1;
  const title = plural(
    count,
    '{{count}} chat message got no answer',
    '{{count}} chat messages got no answer',
  );
  putCard(context, {
    id,
    kind: 'question',
    loop: bot.id,
    title,
    reason: messages.map((one) => `${one.from}: “${one.text}” ${one.why}`).join('\n'),
    bot: { type: 'unanswered', count, messages },
  });
  return count === 1;
}

/** Each turn that says nothing is announced. What was only missed comes in heaps, so that is announced once. */
export function tellOfUnanswered(context: Context, bot: Bot, why: string): void {
  const title = t('{{bot}} did not answer', { bot: titleOf(bot.loop) });
  notifyOwner(context, { title, body: why, place: { screen: 'review', id: unansweredCard(bot) } });
}

function unansweredCard({ id }: Bot): string {
  return keyOf(id, 'unanswered');
}
