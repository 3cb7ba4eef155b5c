import type { goalCalls, GoalView } from '../../core/api/goals.ts';
import { OBJECTIVE } from '../../core/goals/goal.ts';
import type { Handlers } from '../../core/protocol/rpc.ts';
import { bytesOf } from '../../core/text/bytes.ts';
import type { Context } from '../context.ts';
import * as clients from '../goals/clients.ts';
import * as owner from '../goals/commands.ts';
import { addGoal, updateGoal } from '../goals/create.ts';
import { progressText } from '../goals/progress.ts';
import { report, verdictOn } from '../goals/reports.ts';
import { noteEndedRun } from '../goals/schedule.ts';
import { goalNamed, upToNow } from '../goals/store.ts';
import { decisionFor, goalSummary, goalView } from '../goals/views.ts';

export function goalHandlers(context: Context): Handlers<typeof goalCalls> {
  const { ledger } = context;
  const view = (id: string): GoalView => goalView(context, noteEndedRun(context, goalNamed(context, id)));
  const viewAfter = async (id: string, change: unknown): Promise<GoalView> => {
    await change;
    return view(id);
  };

  return {
    'goal.list': () => ledger.goals.all().map((goal) => goalSummary(context, upToNow(context, goal))),
    'goal.show': ({ id }) => view(id),
    'goal.timeline': ({ id, limit, before }) =>
      ledger.goals.entries(goalNamed(context, id).id, limit, before),
    'goal.progress'({ id }) {
      const goal = view(id);
      return { path: goal.progressPath, text: progressText(goal, context.clock.timeZone()) };
    },
    'goal.packet'({ id, todo }) {
      const packet = clients.packetFor(context, id, todo);
      return { packet, bytes: bytesOf(packet) };
    },

    'goal.shouldRun': ({ id }) => decisionFor(context, goalNamed(context, id), 'client'),
    'goal.claim': ({ id, client, todo }) => clients.claim(context, id, client, todo),
    'goal.renew': ({ id, fence }) => ({ until: clients.renewLease(context, id, fence) }),
    'goal.report'({ id, fence, tokens, ...notes }) {
      report(context, id, fence, notes, tokens);
      return verdictOn(context, id, fence);
    },
    'goal.verdict': ({ id, fence }) => verdictOn(context, id, fence),
    'goal.plan': ({ id, todos, replace }) => goalView(context, clients.propose(context, id, todos, replace)),
    'goal.deadEnd': ({ id, todo = OBJECTIVE, ...said }) => clients.recordDeadEnd(context, id, todo, said),
    'goal.raiseGate': ({ id, todo, ...said }) => clients.askOwner(context, id, todo, said),

    'goal.add'({ id, settings, start }) {
      addGoal(context, id, settings);
      if (start) owner.requestTurn(context, id, 'owner');
      return view(id);
    },
    'goal.update': ({ id, settings }) => goalView(context, updateGoal(context, id, settings)),
    'goal.turn': ({ id, wait }) => owner.takeTurn(context, id, wait),
    'goal.answer': ({ id, gate, ...said }) => owner.answer(context, id, gate, said),
    'goal.revoke': ({ id, gate }) => owner.revoke(context, id, gate),
    'goal.pause': ({ id }) => viewAfter(id, owner.pause(context, id)),
    'goal.resume': ({ id }) => viewAfter(id, owner.resume(context, id)),
    'goal.redirect': ({ id, text }) => viewAfter(id, owner.redirectGoal(context, id, text)),
    'goal.cancel': ({ id }) => viewAfter(id, owner.cancel(context, id)),
    'goal.remove': ({ id }) => owner.remove(context, id),
  };
}
