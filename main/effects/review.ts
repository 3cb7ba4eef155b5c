import { waitingSentence } from '../../core/admission.ts';
import type { Approval, ReviewCard } from '../../core/api/review.ts';
import type { Effect, EffectKind } from '../../core/effects.ts';
import { plural, t } from '../../core/i18n/index.ts';
import { makeSafe } from '../../core/policy.ts';
import { describeProblem, fail, isTransient } from '../../core/problem.ts';
import { approveRequest, rejectRequest } from '../bots/decide.ts';
import type { Context } from '../context.ts';
import { approveOffer } from '../follow-up/allow.ts';
import { decideGate } from '../goals/commands.ts';
import type { Batch } from '../ledger/batches.ts';
import type { Card } from '../ledger/cards.ts';
import { writeProgress } from '../runs/progress.ts';
import { effectViews } from '../runs/views.ts';
import { closeBatch, openBatch, rejectGathered } from './batch.ts';
import { cardView, isSharedCard, removeCard } from './cards.ts';
import { withCourier } from './courier.ts';
import { deliver } from './deliver.ts';

const EDITABLE = new Set<EffectKind>(['issue.comment', 'change.reply', 'review.draft', 'mail.draft']);

interface Words {
  readonly title?: string | undefined;
  readonly body?: string | undefined;
  readonly note?: number | undefined;
  readonly remove?: boolean | undefined;
}

export async function approve(context: Context, id: string): Promise<Approval> {
  const { ledger } = context;
  // A second click joins the first. It must not decide whatever card comes of that.
  if (ledger.batches.get(id)?.state === 'open') {
    await context.live.deliveries.get(id);
    return approvalOf(context, id);
  }
  const card = cardNamed(context, id);
  if (card.kind === 'request') return approveRequest(context, card);
  if (card.kind === 'offer') return approveOffer(context, card);
  if (card.gate) return { status: 'done', message: decideGate(context, card.gate, true), effects: [] };
  if (isSharedCard(card)) return withCourier(context, card.loop, () => approveGathered(context, card.loop));
  const batch = undecidedBatch(context, card);
  if (!batch) {
    clear(context, card);
    return { status: 'done', message: t('Cleared.'), effects: effectViews(ledger, id) };
  }
  ledger.transaction(() => {
    // The owner has been told that nobody can tell whether it arrived, and wants it sent again.
    const doubted = batch.problem?.kind === 'unconfirmed' ? ledger.effects.of(id) : [];
    for (const effect of doubted.filter(({ status }) => status === 'unknown')) {
      ledger.effects.put({ ...effect, status: 'failed' });
    }
    openBatch(context, { ...batch, approved: true });
  });
  await deliver(context, id);
  return approvalOf(context, id);
}

/** One at a time, and no further than the first that does not go out. The rest stay on their card. */
async function approveGathered(context: Context, loop: string): Promise<Approval> {
  const { ledger, live } = context;
  const effects: Approval['effects'] = [];
  for (const { id } of ledger.batches.gathered(loop).toReversed()) {
    const batch = ledger.batches.get(id);
    if (batch?.state !== 'held') continue;
    if (live.quitting) fail('stopped', t('Loop X is quitting.'));
    openBatch(context, { ...batch, approved: true });
    await deliver(context, id);
    const approval = approvalOf(context, id);
    effects.push(...approval.effects);
    if (approval.status === 'waiting' || approval.status === 'failed') return { ...approval, effects };
  }
  const count = effects.filter(({ status, result }) => status === 'done' && !result?.skipped).length;
  const message = plural(count, 'Labelled {{count}} message.', 'Labelled {{count}} messages.');
  return { status: 'done', message, effects };
}

export function reject(context: Context, id: string): void {
  const card = cardNamed(context, id);
  if (card.kind === 'request') rejectRequest(context, card);
  if (card.gate) decideGate(context, card.gate, false);
  if (isSharedCard(card)) rejectGathered(context, card.loop);
  const batch = undecidedBatch(context, card);
  if (batch) closeBatch(context, batch, 'rejected');
  clear(context, card);
}

export async function editWords(
  context: Context,
  id: string,
  key: string,
  words: Words,
): Promise<ReviewCard> {
  const { ledger, vault, changes } = context;
  await vault.openAll();
  const card = cardNamed(context, id);
  const row = ledger.effects.of(id).find((effect) => effect.key === key);
  if (!row || !undecidedBatch(context, card) || (row.status !== 'held' && row.status !== 'failed')) {
    fail('conflict', t('Only a write that waits for you can be edited.'));
  }
  const { effect, hadSecret } = makeSafe(reworded(row.effect, words), vault.known());
  if (hadSecret) {
    fail('refused', t('The text holds what looks like a secret.'), {
      fix: t('Take it out and save again.'),
      path: 'body',
    });
  }
  ledger.effects.put({ ...row, effect });
  changes.announce('review', 'runs');
  return cardView(context, card);
}

function reworded(effect: Effect, { title, body, note, remove }: Words): Effect {
  for (const [path, text] of Object.entries({ title, body })) {
    if (text?.trim() === '')
      fail('invalid', t('The text is empty.'), { fix: t('Write something, or reject it.'), path });
  }
  if (note !== undefined || remove) {
    const old = effect.kind === 'review.draft' && note && title === undefined && effect.notes[note - 1];
    if (!old) fail('invalid', t('This write has no such note.'));
    const kept = remove ? [] : [{ ...old, body: body ?? old.body }];
    return { ...effect, notes: effect.notes.toSpliced(note - 1, 1, ...kept) };
  }
  if (effect.kind === 'change.open')
    return { ...effect, title: title ?? effect.title, body: body ?? effect.body };
  if (EDITABLE.has(effect.kind) && 'body' in effect && title === undefined)
    return { ...effect, body: body ?? effect.body };
  return fail('invalid', t('This write has no such words to edit.'));
}

function cardNamed({ ledger }: Context, id: string): Card {
  return (
    ledger.cards.get(id) ??
    fail('not-found', t('Nothing named “{{id}}” waits for review.', { id }), {
      fix: t('It may have been decided already, or its item has changed.'),
    })
  );
}

function undecidedBatch({ ledger }: Context, card: Card): Batch | undefined {
  const batch = ledger.batches.get(card.id);
  return batch?.state === 'held' || batch?.state === 'stuck' ? batch : undefined;
}

function clear(context: Context, card: Card): void {
  removeCard(context, card.id);
  if (card.loop) writeProgress(context, card.loop);
}

function approvalOf({ ledger }: Context, id: string): Approval {
  const effects = effectViews(ledger, id);
  const { state, problem } = ledger.batches.get(id) ?? {};
  if (state === 'stuck' && problem)
    return { status: 'failed', message: describeProblem(problem), problem, effects };
  if (state !== 'closed') {
    const message =
      problem && isTransient(problem)
        ? waitingSentence(problem)
        : t('Not delivered yet. Loop X keeps trying.');
    return { status: 'waiting', message, problem, effects };
  }
  return effects.some(({ status }) => status === 'stale')
    ? { status: 'stale', message: t('Not written, because the item changed.'), effects }
    : { status: 'done', message: t('Done.'), effects };
}
