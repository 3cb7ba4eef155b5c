import type { Approval } from '../../core/api/review.ts';
import { t } from '../../core/i18n/index.ts';
import type { LoopConfig } from '../../core/loop-config.ts';
import { askingOf, offersOn, ROUNDS, type Offer } from '../../core/loops/follow-up.ts';
import { fail } from '../../core/problem.ts';
import { IssuesSettings } from '../../workers/loops/issues/manifest.ts';
import type { Context } from '../context.ts';
import { itemOf } from '../effects/cards.ts';
import type { Card } from '../ledger/cards.ts';
import type { Run } from '../ledger/runs.ts';
import { changeRun, createRun } from '../runs/record.ts';
import { isPaused } from '../scheduler/pause.ts';
import { saveChange } from './record.ts';

export function issuesLoopNamed({ loops }: Context, id: string): LoopConfig {
  const loop = loops.named(id);
  if (loop.kind === 'issues') return loop;
  return fail('invalid', t('{{loop}} opens no merge requests.', { loop: id }), {
    fix: t('Name an “Assigned issues” loop.'),
  });
}

/** A repair is allowed for the trouble and the head that the ledger knows now, and for no later one. */
export function allow(context: Context, id: string, name: string, offer: Offer): Run {
  const { ledger } = context;
  const loop = issuesLoopNamed(context, id);
  const change =
    ledger.openedChanges.named(id, name) ??
    fail('not-found', t('This loop did not open that merge request.'), {
      fix: t('Check it against the loop’s list of merge requests.'),
    });
  if (!offersOn(change).includes(offer)) {
    fail('conflict', t('{{change}} is not waiting for that.', { change: change.reference }), {
      fix: t('It may have been allowed already, or the merge request has changed.'),
    });
  }
  if (!IssuesSettings.parse(loop.settings).followUp) {
    fail('conflict', t('This loop does not follow up on its merge requests.'), {
      fix: t('Turn that on in the loop’s settings.'),
    });
  }
  const allowed =
    offer === 'repair' ? { repairAllowed: change.trouble } : { roundsAllowed: change.rounds + ROUNDS };
  return ledger.transaction(() => {
    saveChange(context, { ...change, ...allowed });
    return startFollowUp(context, loop, true);
  });
}

export function approveOffer(context: Context, card: Card): Approval {
  const asking = askingOf(itemOf(context, card));
  if (!asking || !card.loop) fail('internal', 'The card has no offer behind it.');
  allow(context, card.loop, asking.change, asking.offer);
  return { status: 'done', message: t('Allowed. The work is queued.'), effects: [] };
}

/** A run that is under way has looked already, so only one that has yet to look is joined. */
export function startFollowUp(context: Context, loop: LoopConfig, byHand: boolean): Run {
  const asked = byHand ? { byHand, despitePause: isPaused(context, loop.id) } : {};
  const twin = context.ledger.runs
    .open(loop.id)
    .find(({ errand, status }) => errand === 'follow-up' && status !== 'running');
  context.wake();
  if (twin) return changeRun(context, twin.id, asked);
  return createRun(context, loop, {
    ...asked,
    errand: 'follow-up',
    trigger: byHand ? 'manual' : 'schedule',
    reason: t('Following up on its merge requests.'),
  });
}
