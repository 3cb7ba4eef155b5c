import type { followUpCalls } from '../../core/api/follow-up.ts';
import { offersOn } from '../../core/loops/follow-up.ts';
import type { Handlers } from '../../core/protocol/rpc.ts';
import type { Context } from '../context.ts';
import { allow, issuesLoopNamed } from '../follow-up/allow.ts';
import { roundsOf } from '../follow-up/record.ts';
import { look } from '../follow-up/watch.ts';

export function followUpHandlers(context: Context): Handlers<typeof followUpCalls> {
  const { openedChanges } = context.ledger;
  return {
    'change.list'({ loop, limit }) {
      const { id } = issuesLoopNamed(context, loop);
      const merged = openedChanges.count(id, 'merged');
      const closed = openedChanges.count(id, 'closed');
      return {
        open: openedChanges.count(id, 'open'),
        merged,
        closed,
        mergeRate: merged + closed > 0 ? merged / (merged + closed) : null,
        changes: openedChanges
          .list(id, limit)
          .map((change) => ({ ...change, rounds: roundsOf(context, change), offers: offersOn(change) })),
      };
    },
    'change.check': async ({ loop }) => ({ run: await look(context, issuesLoopNamed(context, loop), true) }),
    'change.allow': ({ loop, change, offer }) => allow(context, loop, change, offer),
  };
}
