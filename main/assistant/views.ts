import type { ExchangeView, RunLink } from '../../core/api/assistant.ts';
import { citedIn } from '../../core/assistant/citations.ts';
import type { Context } from '../context.ts';
import type { ExchangeRow } from '../ledger/conversations.ts';
import { offerView } from './card.ts';

const MOST_UNCITED = 10;

/** Oldest first. An answer can link only to runs that a tool had returned by then, and that still exist. */
export function exchangeViews(context: Context, conversation: string): ExchangeView[] {
  const { ledger } = context;
  const offers = ledger.offers.of(conversation);
  const returned = new Set<string>();

  function linkTo(id: string, isCited: boolean): RunLink[] {
    const run = returned.has(id) ? ledger.runs.get(id) : undefined;
    return run ? [{ id, loop: run.loop, createdAt: run.createdAt, isCited }] : [];
  }

  return ledger.exchanges.of(conversation).map(({ shown, ...exchange }) => {
    for (const id of shown) returned.add(id);
    const cited = citedIn(exchange.answer);
    const others = shown.filter((id) => !cited.includes(id)).slice(0, MOST_UNCITED);
    return {
      ...exchange,
      runs: [...cited.flatMap((id) => linkTo(id, true)), ...others.flatMap((id) => linkTo(id, false))],
      cards: offers
        .filter((offer) => offer.exchange === exchange.id)
        .map((offer) => offerView(context, offer)),
    };
  });
}

export function exchangeView(context: Context, exchange: ExchangeRow): ExchangeView {
  const view = exchangeViews(context, exchange.conversation).find(({ id }) => id === exchange.id);
  return view ?? { ...exchange, runs: [], cards: [] };
}
