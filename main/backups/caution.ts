import { z } from 'zod';
import { DAY, Instant, instant } from '../../core/basics.ts';
import { setAlerts } from '../alerts.ts';
import type { Context } from '../context.ts';
import type { Batch } from '../ledger/batches.ts';
import type { EffectRow } from '../ledger/effects.ts';
import type { Ledger } from '../ledger/index.ts';
import { EVERY_LOOP } from '../ledger/pauses.ts';
import { isWholeRun, type Run } from '../ledger/runs.ts';

// After a restore, a loop meets work again that it did after the backup, and proposes the same writes.

/** The key and the source of the alert that tells of a restore. */
export const RESTORED = 'restored';

/** An item can drop out of a loop's sight and come back. Looking up costs little, so it goes on for long. */
const LOOK_UPS_GO_ON = 90 * DAY;
/** A source that stays unreadable must not have a loop's messages held for ever. */
const PATIENCE = 7 * DAY;

const Restore = z.object({
  at: Instant,
  /** The backup's loops and goals, and when each had been through all of its work again. */
  loops: z.array(z.object({ loop: z.string(), caughtUpAt: Instant.optional() })),
});
type Restore = z.infer<typeof Restore>;

export function lastRestore({ state }: Ledger): Restore | undefined {
  const stored = state.get('restore');
  return stored === undefined ? undefined : Restore.parse(JSON.parse(stored));
}

export function saveRestore({ state }: Ledger, restore: Restore): void {
  state.set('restore', JSON.stringify(restore));
}

/** The batch's effects that may have gone out with no record here, and have not been looked for yet. */
export function suspectsIn({ ledger }: Context, batch: Batch): EffectRow[] {
  const restore = lastRestore(ledger);
  if (!restore) return [];
  const own = restore.loops.find(({ loop }) => loop === batch.loop);
  const madeAt = Date.parse(batch.createdAt);
  const caughtUpAt = own && !own.caughtUpAt ? Infinity : Date.parse(own?.caughtUpAt ?? restore.at);
  return ledger.effects.of(batch.id).filter(({ status, effect, soughtAfter }) => {
    if (status !== 'proposed' || soughtAfter === restore.at) return false;
    // Most channels cannot be asked, so suspecting a message means holding it.
    return madeAt <= caughtUpAt + (effect.kind === 'message.send' ? 0 : LOOK_UPS_GO_ON);
  });
}

/** Call it once a run's own digest is journalled, which may be old news too. */
export function noteCatchingUp({ ledger, clock }: Context, run: Run): void {
  const restore = lastRestore(ledger);
  const own = restore?.loops.find(({ loop }) => loop === run.loop);
  // A run that was under way at the backup may have listed its work before then.
  if (!restore || !own || own.caughtUpAt || !isWholeRun(run) || (run.startedAt ?? '') < restore.at) return;
  const leftSome = run.deferred || run.cutShort || run.outcomes.waiting || run.unseen?.length;
  if (leftSome && clock.now() < Date.parse(restore.at) + PATIENCE) return;
  own.caughtUpAt = instant(clock.now());
  saveRestore(ledger, restore);
}

/** The alert asks the owner to resume, so it goes when they do. */
export function clearRestoreAlert(context: Context): undefined {
  const { alerts, pauses } = context.ledger;
  if (alerts.get(RESTORED) && !pauses.get(EVERY_LOOP)) setAlerts(context, RESTORED, []);
}
