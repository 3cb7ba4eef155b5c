import { createHash, randomUUID } from 'node:crypto';
import { instant } from '../../core/basics.ts';
import { nameCapabilities } from '../../core/capabilities/names.ts';
import type { Digest } from '../../core/digest.ts';
import { accountsBehind, type Precondition, type Proposal } from '../../core/effects.ts';
import { t } from '../../core/i18n/index.ts';
import type { LoopConfig } from '../../core/loop-config.ts';
import { checkEffect, makeSafe, type Writer } from '../../core/policy.ts';
import { fail } from '../../core/problem.ts';
import type { Item } from '../../core/runs.ts';
import { connectorOf } from '../accounts/registry.ts';
import type { Context } from '../context.ts';
import type { Batch } from '../ledger/batches.ts';
import { manifestOf } from '../loops/kinds.ts';
import { quietHoursEnd } from '../notices.ts';

// The only ways into the journal: an item's proposals, a message to the owner, and a bot's notice.

const MOST_PROPOSALS = 50;

export function writerOf({ ledger }: Context, loop: LoopConfig): Writer {
  return { loop, manifest: manifestOf(loop), connectorOf: (account) => connectorOf(ledger, account) };
}

/** The same write always has the same key, whichever run proposes it and in whatever words. */
export function keyOf(...parts: string[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 24);
}

/** The proposals as they may go out. Throws when the policy refuses any of them. */
export function screenProposals(
  context: Context,
  loop: LoopConfig,
  { proposals, precondition }: { proposals: readonly Proposal[]; precondition?: Precondition | undefined },
): { proposals: Proposal[]; hadSecret: boolean } {
  if (
    proposals.length > MOST_PROPOSALS ||
    new Set(proposals.map(({ role }) => role)).size < proposals.length
  ) {
    fail('refused', t('The loop proposed too many writes for one item, or the same one twice.'));
  }
  const foreign = accountsBehind(precondition).find((account) => !loop.use.includes(account));
  if (foreign !== undefined)
    fail('refused', t('This job may not use the account “{{account}}”.', { account: foreign }));
  const screened = proposals.map(({ role, account, effect }) => {
    checkEffect(writerOf(context, loop), account, effect);
    return { role, account, ...makeSafe(effect, context.vault.known()) };
  });
  return {
    proposals: screened.map(({ role, account, effect }) => ({ role, account, effect })),
    hadSecret: screened.some(({ hadSecret }) => hadSecret),
  };
}

/** Journals screened proposals as one open batch. */
export function journalProposals(
  { ledger, clock }: Context,
  origin: { loop: string; run: string; item: Item; precondition: Precondition | undefined },
  proposals: readonly Proposal[],
): Batch {
  const { loop, run, item, precondition } = origin;
  const batch = ledger.batches.put({
    id: keyOf(run, item.key, item.revision),
    loop,
    run,
    item: item.key,
    revision: item.revision,
    precondition,
    state: 'open',
    tries: 0,
    createdAt: instant(clock.now()),
  });
  for (const [position, { role, account, effect }] of proposals.entries()) {
    const key = keyOf(loop, item.key, item.revision, role);
    const earlier = ledger.effects.get(key);
    const isOut = earlier && ['started', 'done', 'unknown'].includes(earlier.status);
    ledger.effects.put({
      ...(isOut ? earlier : { key, account, effect, status: 'proposed' }),
      batch: batch.id,
      position,
    });
  }
  return batch;
}

/** Journals a message to one of the owner's channels. Each channel has its own batch, so none blocks another. */
export function journalMessage(
  context: Context,
  account: string,
  digest: Digest,
  origin?: { loop: string; run: string },
  role = 'digest',
): Batch {
  const { ledger, clock, vault } = context;
  if (!connectorOf(ledger, account)?.effects.includes('message.send')) {
    fail(
      'invalid',
      t('The account “{{id}}” does not offer “{{capability}}”.', {
        id: account,
        capability: nameCapabilities('notify'),
      }),
      {
        fix: t('Choose an account that does.'),
      },
    );
  }
  const key = origin ? keyOf(origin.run, account, role) : keyOf(randomUUID());
  const { effect } = makeSafe({ kind: 'message.send', digest }, vault.known());
  return ledger.transaction(() => {
    const batch = ledger.batches.put({
      id: key,
      ...origin,
      madeInQuietHours: digest.urgency === 'routine' && quietHoursEnd(context) !== undefined,
      state: 'open',
      tries: 0,
      createdAt: instant(clock.now()),
    });
    ledger.effects.put({ key, account, effect, status: 'proposed', batch: key, position: 0 });
    return batch;
  });
}

/** Journals what code itself says through a bot, unless that has been said. */
export function journalNotice(context: Context, loop: LoopConfig, key: string, proposal: Proposal): void {
  const { ledger, clock } = context;
  const [safe] = screenProposals(context, loop, { proposals: [proposal] }).proposals;
  if (!safe || ledger.batches.get(key)) return;
  ledger.transaction(() => {
    ledger.batches.put({ id: key, loop: loop.id, state: 'open', tries: 0, createdAt: instant(clock.now()) });
    ledger.effects.put({ ...safe, key, status: 'proposed', batch: key, position: 0 });
  });
}
