import { z } from 'zod';
import type { loopCalls } from '../../core/api/loops.ts';
import { MINUTE } from '../../core/basics.ts';
import { t } from '../../core/i18n/index.ts';
import { fail } from '../../core/problem.ts';
import type { Context } from '../context.ts';
import { instructionsForRun } from '../loops/instructions.ts';
import { runJob } from '../supervisor/job.ts';
import { withoutStored } from '../vault/scrub.ts';
import { amendItem, itemNamed } from './amend-item.ts';
import { agentCalls, grantOf, loopOwnCalls } from './host-calls.ts';
import { runNamed } from './record.ts';
import { itemView } from './views.ts';

type Action = (typeof loopCalls)['loop.act'];

const ACTION_LIMIT = 10 * MINUTE;

/** Has a loop's own code do what the owner asked, such as saving a draft or ticking a follow-up. */
export async function act(
  context: Context,
  { loop: id, action, input, on }: z.output<Action['input']>,
): Promise<z.output<Action['output']>> {
  const loop = context.loops.named(id);
  if (on && runNamed(context, on.run).loop !== id) fail('not-found', t('That run belongs to another loop.'));
  const item = on && itemNamed(context, on.run, on.item);
  try {
    const answer = await runJob(context, {
      name: 'act',
      input: {
        loop,
        agent: loop.agent,
        instructions: instructionsForRun(context, id),
        timeZone: loop.tz ?? context.clock.timeZone(),
        action,
        input,
        item: item && itemView(context.ledger, item),
      },
      grant: grantOf(context, loop),
      calls: {
        ...loopOwnCalls(context, loop),
        // Only an action on an item has a run, and so a receipt that a model call or a write can go on.
        ...(item && agentCalls(context, item.run, loop)),
        'item.amend': item && ((amendment) => amendItem(context, loop, item, amendment)),
      },
      limitMs: ACTION_LIMIT,
    });
    return await withoutStored(context.vault, z.unknown(), answer);
  } finally {
    context.wake();
  }
}
