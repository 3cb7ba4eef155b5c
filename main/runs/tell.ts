import type { Place } from '../../core/api/app.ts';
import type { Digest } from '../../core/digest.ts';
import { goalBehind } from '../../core/goals/manifest.ts';
import { hasCapability } from '../accounts/registry.ts';
import type { Context } from '../context.ts';
import { journalMessage } from '../effects/door.ts';
import type { Batch } from '../ledger/batches.ts';
import type { Run } from '../ledger/runs.ts';
import { notifyOwner } from '../notices.ts';
import { loopOf } from './record.ts';

/** Tells the owner about one item, on the desktop and in the loop's channels. The caller commits it. */
export function tellOwner(context: Context, run: Run, briefing: Digest, item: string): Batch[] {
  notifyAbout(context, run, briefing);
  return journalForChannels(context, run, briefing, `briefing/${item}`);
}

export function notifyAbout(context: Context, run: Run, { title, summary, urgency }: Digest): void {
  const card = context.ledger.cards.ofLoop(run.loop).find((one) => one.run === run.id);
  const goal = goalBehind(run.ownLoop);
  const home: Place = goal ? { screen: 'goals', id: goal } : { screen: 'activity', id: run.id };
  const place: Place = card ? { screen: 'review', id: card.id } : home;
  notifyOwner(context, { title, body: summary, place, urgent: urgency === 'urgent' });
}

export function journalForChannels(context: Context, run: Run, digest: Digest, role: string): Batch[] {
  return (loopOf(context, run)?.notify ?? [])
    .filter((account) => hasCapability(context.ledger, account, 'notify'))
    .map((account) => journalMessage(context, account, digest, { loop: run.loop, run: run.id }, role));
}
