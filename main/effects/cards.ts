import type { ReviewCard } from '../../core/api/review.ts';
import { instant } from '../../core/basics.ts';
import { plural, sentences, t } from '../../core/i18n/index.ts';
import { askingOf } from '../../core/loops/follow-up.ts';
import { connectorOf } from '../accounts/registry.ts';
import type { Context } from '../context.ts';
import type { Batch } from '../ledger/batches.ts';
import type { Card } from '../ledger/cards.ts';
import type { ItemRow } from '../ledger/items.ts';
import { effectViews, itemView } from '../runs/views.ts';
import { keyOf } from './door.ts';

const MOST_GATHERED_SHOWN = 200;

export function itemOf({ ledger }: Context, { run, item }: Pick<Batch, 'run' | 'item'>): ItemRow | undefined {
  return run === undefined || item === undefined ? undefined : ledger.items.get(run, item);
}

/** Puts a batch before the owner, in place of any earlier card about it. */
export function showBatch(context: Context, batch: Batch, kind: Card['kind'], reason: string): void {
  const { id, loop, run, item } = batch;
  const account = context.ledger.effects.of(id)[0]?.account ?? '';
  const title = itemOf(context, batch)?.title ?? t('A message to {{account}}', { account });
  putCard(context, { id, kind, loop, run, item, title, reason });
}

/** Once an item's writes are out, or it has none: a card, if the owner still has something to read. */
export function showOutcome(context: Context, loop: string, item: ItemRow, id: string): void {
  // Its id outlasts the owner's later writes, so the card stays selected while they edit.
  const own = item.attention && {
    id: keyOf(item.run, item.key),
    kind: askingOf(item) ? ('offer' as const) : ('result' as const),
    reason: item.attention,
  };
  const found = own || attentionFor(context, item);
  if (found) putCard(context, { id, loop, run: item.run, item: item.key, title: item.title, ...found });
}

/** Every mail gets a label, and a card for each would bury Review. So a loop's held labels share one. */
export function sharesACard({ ledger }: Context, batch: Batch): boolean {
  return ledger.effects.of(batch.id).every(({ effect }) => effect.kind === 'mail.label');
}

export function isSharedCard(card: Card): card is Card & { loop: string } {
  return card.loop !== undefined && card.id === sharedCardId(card.loop);
}

export function updateSharedCard(context: Context, loop: string): void {
  const { ledger } = context;
  const id = sharedCardId(loop);
  const count = ledger.batches.countGathered(loop);
  if (count > 0) {
    const title = plural(count, 'A label for {{count}} message', 'Labels for {{count}} messages');
    putCard(context, { id, kind: 'held', loop, title, reason: t('Sorted, and not labelled yet.') });
  } else if (ledger.cards.get(id)) {
    removeCard(context, id);
  }
}

function sharedCardId(loop: string): string {
  return keyOf(loop, 'held labels');
}

export function removeCard({ ledger, changes }: Context, id: string): void {
  ledger.cards.remove(id);
  changes.announce('review', 'status');
}

export function cardView(context: Context, card: Card): ReviewCard {
  if (isSharedCard(card)) {
    const items = context.ledger.batches
      .gathered(card.loop, MOST_GATHERED_SHOWN)
      .flatMap((batch) => itemOf(context, batch) ?? [])
      .map((item) => itemView(context.ledger, item));
    return { ...card, item: undefined, items, effects: items.flatMap(({ effects }) => effects) };
  }
  const item = itemOf(context, card);
  return {
    ...card,
    item: item && itemView(context.ledger, item),
    effects: effectViews(context.ledger, item?.batch ?? card.id),
  };
}

function attentionFor({ ledger }: Context, item: ItemRow): Pick<Card, 'kind' | 'reason'> | undefined {
  const local = (item.batch === undefined ? [] : ledger.effects.of(item.batch))
    .filter(({ account }) => connectorOf(ledger, account)?.reviewsInApp)
    .map(({ effect }) => effect);
  const change = local.find((effect) => effect.kind === 'change.open');
  if (change)
    return {
      kind: 'change',
      reason: t('The change is on the branch {{branch}}.', { branch: change.branch }),
    };
  if (item.batch === undefined && item.holds.length > 0) {
    return { kind: 'question', reason: sentences(...item.holds.map(({ message }) => message)) };
  }
  if (item.outcome === 'asked') return { kind: 'question', reason: t('Loop X asked a question about it.') };
  if (item.outcome === 'escalated') return { kind: 'question', reason: t('It needs a person.') };
  if (local.some(({ kind }) => kind === 'issue.comment'))
    return { kind: 'question', reason: t('Loop X answered it.') };
  return undefined;
}

export function putCard({ ledger, clock, changes }: Context, card: Omit<Card, 'createdAt'>): void {
  ledger.cards.put({ ...card, createdAt: instant(clock.now()) });
  changes.announce('review', 'status');
}
