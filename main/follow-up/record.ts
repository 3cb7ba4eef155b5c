import { DAY, instant } from '../../core/basics.ts';
import { t } from '../../core/i18n/index.ts';
import {
  askingOf,
  isSameTrouble,
  offersOn,
  ROUNDS,
  Sighting,
  strandKey,
  type followUpHostCalls,
  type OpenedChange,
} from '../../core/loops/follow-up.ts';
import { fail } from '../../core/problem.ts';
import type { Handlers } from '../../core/protocol/rpc.ts';
import { redact } from '../../core/text/secrets.ts';
import type { Context } from '../context.ts';
import { itemOf, removeCard } from '../effects/cards.ts';
import type { EffectRow } from '../ledger/effects.ts';
import { isHandled } from '../runs/pending.ts';
import { scrub } from '../vault/scrub.ts';

const MAY_REOPEN_FOR = 14 * DAY;
const MOST_FILES = 5;

/** Marks a write as done. This is the only way in which a change comes to be followed. */
export function recordDone(context: Context, row: EffectRow, result: NonNullable<EffectRow['result']>): void {
  const { ledger, clock } = context;
  const { key, account, effect } = row;
  ledger.transaction(() => {
    ledger.effects.put({ ...row, status: 'done', result, problem: undefined });
    if (effect.kind !== 'change.open' || result.skipped) return;
    const batch = ledger.batches.get(row.batch);
    const item = batch && itemOf(context, batch);
    if (!batch?.loop || !item || context.loops.get(batch.loop)?.kind !== 'issues') return;
    const evidence = ledger.evidence.get(item.run, item.key);
    ledger.openedChanges.put({
      id: key,
      loop: batch.loop,
      account,
      project: effect.project,
      branch: effect.branch,
      target: effect.target,
      commit: evidence?.commit,
      files: evidence?.files.slice(0, MOST_FILES).map(({ path }) => path) ?? [],
      reference: result.reference ?? effect.branch,
      title: effect.title,
      url: result.url,
      origin: item.reference,
      confidential: item.confidential,
      openedAt: instant(clock.now()),
      state: 'open',
      rounds: 0,
      roundsAllowed: ROUNDS,
    });
  });
}

/** Stores a change, and takes back each card whose offer no longer stands. */
export function saveChange(context: Context, change: OpenedChange): void {
  const { ledger, changes } = context;
  ledger.transaction(() => {
    ledger.openedChanges.put(change);
    for (const card of ledger.cards.ofLoop(change.loop).filter(({ kind }) => kind === 'offer')) {
      const asking = askingOf(itemOf(context, card));
      if (asking?.change !== change.id) continue;
      const isCurrent = !asking.trouble || isSameTrouble(asking.trouble, change.trouble);
      if (!isCurrent || !offersOn(change).includes(asking.offer)) removeCard(context, card.id);
    }
  });
  changes.announce('runs');
}

export function followUpCalls(context: Context, loop: string): Handlers<typeof followUpHostCalls> {
  const { ledger, clock, vault } = context;
  return {
    'followUp.changes': () => ledger.openedChanges.followed(loop, instant(clock.now() - MAY_REOPEN_FOR)),
    'followUp.handled': ({ key }) => handledRevisions(context, loop, key),
    'followUp.note'({ id, sighting, lesson }) {
      const before = ledger.openedChanges.get(id);
      if (before?.loop !== loop) fail('refused', t('This loop did not open that merge request.'));
      const { state, number, trouble, rounds, wantsRounds, quietAt, problem } = scrub(
        Sighting,
        sighting,
        vault.known(),
      );
      const hasMoved = state !== before.state;
      const since = hasMoved ? instant(clock.now()) : before.endedAt;
      const endedAt = state === 'open' ? undefined : since;
      ledger.transaction(() => {
        saveChange(context, {
          ...before,
          state,
          number,
          trouble,
          rounds,
          wantsRounds,
          quietAt,
          problem,
          endedAt,
        });
        // A lesson reaches other items' prompts, and from there their public comments.
        if (lesson && hasMoved && !before.confidential)
          ledger.lessons.add(`${before.account}/${before.project}`, redact(lesson, vault.known()));
      });
    },
  };
}

/** As of now. The count that is stored with a change is as of the last look at it. */
export function roundsOf(context: Context, change: OpenedChange): number {
  const strands = ['comments', 'internal'] as const;
  return strands.flatMap((strand) => handledRevisions(context, change.loop, strandKey(change, strand)))
    .length;
}

function handledRevisions({ ledger }: Context, loop: string, key: string): string[] {
  return ledger.handled
    .history(loop, key)
    .filter(({ outcome }) => isHandled(outcome))
    .map(({ revision }) => revision);
}
