import { isDeepStrictEqual } from 'node:util';
import { Wish } from '../../core/assistant/wishes.ts';
import { instant } from '../../core/basics.ts';
import { fail, ProblemError } from '../../core/problem.ts';
import { parseInput } from '../../core/protocol/rpc.ts';
import { linksIn } from '../../core/text/links.ts';
import { oneLine } from '../../core/text/plain.ts';
import { findSecrets } from '../../core/text/secrets.ts';
import type { Context } from '../context.ts';
import type { ExchangeRow, Plan } from '../ledger/conversations.ts';
import { accountProblem } from '../loops/validate.ts';
import { newLoop } from './new-loop.ts';
import { shortId } from './record.ts';

// The refusals here are for the agent, so they are in English whatever the owner's language.

const MOST_CARDS_A_TURN = 5;
/** A card shows all of it, and must be short enough to be read. */
const LONGEST_WISH = 6000;
/** What a card would not show as it is: invisible characters, and blank space that pushes the rest away. */
const HIDING = /(?![\n\t])[\p{Cc}\p{Cs}\p{Default_Ignorable_Code_Point}\p{Zl}\p{Zp}]|\s{40}|(?:\n\s*){4}/u;

/** Checks what the agent wishes for, and stores it as a card. Nothing else happens. */
export function propose(context: Context, exchange: ExchangeRow, given: unknown): void {
  const { ledger, vault, changes } = context;
  const wish = parseInput(Wish, given);
  if (JSON.stringify(wish).length > LONGEST_WISH) fail('refused', 'That is too long for a card.');
  const texts = textsIn(wish);
  if (texts.some((text) => HIDING.test(text)))
    fail('refused', 'Leave out invisible characters and long runs of blank space.');
  if (findSecrets(texts.join('\n'), vault.known()).length > 0)
    fail('refused', 'A card cannot hold a secret.');

  const { conversation } = exchange;
  const plan = planOf(context, conversation, wish);
  const made = ledger.offers.of(conversation).filter((offer) => offer.exchange === exchange.id);
  if (made.some((offer) => isSame(offer.plan, plan))) return;
  if (made.length >= MOST_CARDS_A_TURN) fail('refused', 'That is too many cards for one turn.');
  ledger.offers.put({ id: shortId(), conversation, exchange: exchange.id, state: 'open', plan });
  changes.announce('assistant');
}

/** As they would be stored, where a field that is undefined is absent. */
export function isSame(one: object, other: object): boolean {
  return isDeepStrictEqual(JSON.parse(JSON.stringify(one)), JSON.parse(JSON.stringify(other)));
}

function planOf(context: Context, conversation: string, wish: Wish): Plan {
  const { ledger, loops, clock } = context;
  const said = ledger.exchanges.of(conversation).map(({ question }) => question);
  if (wish.type === 'loop')
    return {
      type: 'loop',
      loop: newLoop(context, conversation, wish),
      instructions: wish.instructions || undefined,
    };
  if (wish.type === 'research') {
    // It goes to a search service, so it can hold nothing that the agent has read.
    const question = oneLine(wish.question);
    if (!said.some((text) => oneLine(text).includes(question)))
      fail('refused', 'Only the owner’s own words can be researched. Copy them exactly.');
    return { type: 'research', question };
  }

  const loop = loops.named(wish.loop);
  if (wish.type === 'resume') return { type: 'resume', loop };
  if (wish.type === 'pause') {
    const until = wish.until === undefined ? undefined : Date.parse(wish.until);
    if (until !== undefined && until <= clock.now()) fail('refused', 'That time has already passed.');
    return { type: 'pause', loop, until: until === undefined ? undefined : instant(until) };
  }
  const problem = accountProblem(ledger, loop);
  if (problem) throw new ProblemError(problem);
  if (wish.type === 'run') return { type: 'run', loop, rehearse: wish.rehearse };
  if (loop.kind !== 'issues') fail('refused', 'Only a loop of the kind `issues` can work an issue.');
  if (!said.flatMap(pastedIn).includes(wish.url))
    fail('refused', 'Only an address that the owner pasted can be worked. Ask them for it.');
  return { type: 'run', loop, rehearse: wish.rehearse, url: wish.url };
}

/** Chinese puts no space after an address. */
function pastedIn(text: string): string[] {
  return [...linksIn(text), ...linksIn(text.replaceAll(/\P{ASCII}/gu, ' '))];
}

function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) => [key, ...textsIn(inner)]);
}
