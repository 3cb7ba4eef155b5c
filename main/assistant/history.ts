import type { AssistantTurn } from '../../core/protocol/assistant.ts';
import { clip } from '../../core/text/plain.ts';
import { redact } from '../../core/text/secrets.ts';
import type { Context } from '../context.ts';
import type { ExchangeRow, Offer } from '../ledger/conversations.ts';

const LONGEST_HISTORY = 40_000;
const LONGEST_RECALLED = 4000;
const MOST_CARDS = 20;

export function turnOf(context: Context, exchange: ExchangeRow): AssistantTurn {
  const { ledger, clock, vault } = context;
  const all = ledger.exchanges.of(exchange.conversation);
  const earlier = all.slice(
    0,
    all.findIndex(({ id }) => id === exchange.id),
  );
  const timeZone = clock.timeZone();
  const format = { timeZone, dateStyle: 'full', timeStyle: 'long', hourCycle: 'h23' } as const;
  return {
    id: exchange.id,
    question: exchange.question,
    now: `${new Date(clock.now()).toLocaleString('en', format)} (${timeZone})`,
    // What was said may have become a secret since.
    history: redact(newestThatFit(earlier.map(exchangeLine)), vault.known()),
    cards: ledger.offers.of(exchange.conversation).slice(-MOST_CARDS).map(cardLine).join('\n'),
  };
}

function exchangeLine({ at, question, answer, state, isJoined }: ExchangeRow): string {
  return JSON.stringify({
    at,
    owner: clip(question, LONGEST_RECALLED),
    you: isJoined ? undefined : clip(answer, LONGEST_RECALLED),
    state,
  });
}

/** Without the card's id, which is what confirms it. */
function cardLine({ plan, state, run }: Offer): string {
  return JSON.stringify({ proposed: plan.type, loop: 'loop' in plan ? plan.loop.id : undefined, state, run });
}

function newestThatFit(lines: readonly string[]): string {
  let room = LONGEST_HISTORY;
  const lastLeftOut = lines.findLastIndex((line) => (room -= line.length) < 0);
  const note = lastLeftOut < 0 ? [] : ['(Earlier messages are left out.)'];
  return [...note, ...lines.slice(lastLeftOut + 1)].join('\n');
}
