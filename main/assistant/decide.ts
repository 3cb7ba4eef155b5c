import type { EditedLoop } from '../../core/api/assistant.ts';
import { t } from '../../core/i18n/index.ts';
import type { LoopConfig } from '../../core/loop-config.ts';
import { fail } from '../../core/problem.ts';
import { runHandlers } from '../api/runs.ts';
import { statusHandlers } from '../api/status.ts';
import type { Context } from '../context.ts';
import type { Offer, Plan } from '../ledger/conversations.ts';
import { addLoop } from '../loops/commands.ts';
import { catchUp } from '../scheduler/tick.ts';
import { isSame } from './propose.ts';

/** The card is spent before anything is done, so neither a second click nor a crash can do it twice. */
export async function confirmOffer(context: Context, id: string, edited?: EditedLoop): Promise<Offer> {
  const open = openOffer(context, id);
  if (edited && open.plan.type !== 'loop')
    fail('invalid', t('Only a new loop can be edited.'), { path: 'edited' });
  const plan: Plan = edited ? planOf(edited) : open.plan;
  const confirmed = store(context, { ...open, state: 'confirmed' });
  try {
    const run = await carryOut(context, plan);
    const done = plan.type === 'loop' ? { ...plan, loop: context.loops.named(plan.loop.id) } : plan;
    return store(context, { ...confirmed, plan: done, run });
  } catch (error) {
    store(context, open);
    throw error;
  }
}

function planOf({ instructions, ...loop }: EditedLoop): Plan {
  return { type: 'loop', loop, instructions };
}

export function dismissOffer(context: Context, id: string): Offer {
  return store(context, { ...openOffer(context, id), state: 'dismissed' });
}

function openOffer({ ledger }: Context, id: string): Offer {
  const offer = ledger.offers.get(id) ?? fail('not-found', t('There is no card “{{id}}”.', { id }));
  if (offer.state !== 'open') fail('conflict', t('This card has already been decided.'));
  return offer;
}

function store({ ledger, changes }: Context, offer: Offer): Offer {
  changes.announce('assistant');
  return ledger.conversations.get(offer.conversation) ? ledger.offers.put(offer) : offer;
}

/** By the same ways as the owner's own buttons. Gives the run that it started, if any. */
async function carryOut(context: Context, plan: Plan): Promise<string | undefined> {
  const [runs, status] = [runHandlers(context), statusHandlers(context)];
  switch (plan.type) {
    case 'research':
      return (await runs['run.research']({ question: plan.question, use: [] })).id;
    case 'run':
      refuseChanged(context, plan.loop);
      return (await runs['run.start']({ loop: plan.loop.id, rehearse: plan.rehearse, url: plan.url })).id;
    case 'resume':
      refuseChanged(context, plan.loop);
      await status.resume({ loop: plan.loop.id });
      return undefined;
    case 'pause':
      await status.pause({ loop: plan.loop.id, until: plan.until });
      return undefined;
    case 'loop':
      addLoop(context, plan.loop, plan.instructions);
      return undefined;
  }
}

/** A card that said "rehearses" must not start a loop that has been turned on since. */
function refuseChanged(context: Context, loop: LoopConfig): void {
  catchUp(context);
  if (isSame(context.loops.named(loop.id), loop)) return;
  fail('conflict', t('The loop has changed since this card was made.'), { fix: t('Ask for a new card.') });
}
