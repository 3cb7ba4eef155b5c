import { costsATurn, spend } from '../../core/goals/budget.ts';
import { decide } from '../../core/goals/decide.ts';
import { HandIn, type Goal, type Lease, type Origin } from '../../core/goals/goal.ts';
import { reachOf } from '../../core/goals/grants.ts';
import { termsOf } from '../../core/goals/judge.ts';
import { handIn, heldLease, lease, release, setAside } from '../../core/goals/leases.ts';
import { goalBehind } from '../../core/goals/manifest.ts';
import { buildPacket } from '../../core/goals/packet.ts';
import { GoalBrief, type Assignment } from '../../core/goals/steps.ts';
import { todoNamed } from '../../core/goals/todos.ts';
import { t } from '../../core/i18n/index.ts';
import type { LoopConfig } from '../../core/loop-config.ts';
import { fail } from '../../core/problem.ts';
import type { Handlers } from '../../core/protocol/rpc.ts';
import type { HostCalls } from '../../core/protocol/worker.ts';
import { bytesOf } from '../../core/text/bytes.ts';
import type { Context } from '../context.ts';
import { runNamed } from '../runs/record.ts';
import { scrub } from '../vault/scrub.ts';
import { itemFor, settleStep } from './settle.ts';
import { goalNamed, saveGoal } from './store.ts';
import { momentOf } from './views.ts';

type Calls = Partial<Handlers<HostCalls>>;

/**
 * What a goal's run may ask of main, in place of a loop's `ordinary` calls. It cannot begin or finish an item
 * itself: main does both, under a lease. For any other run this is `ordinary`.
 */
export function withGoalCalls(context: Context, run: string, loop: LoopConfig, ordinary: Calls): Calls {
  const id = goalBehind(loop);
  if (id === undefined) return ordinary;
  const underLease = (fence: number): [Goal, Lease] => {
    const goal = goalNamed(context, id);
    return [goal, heldLease(goal, fence, run, context.clock.now())];
  };
  return {
    'agent.setup': ordinary['agent.setup'],
    event(input) {
      const usage = input.event.type === 'agent-call' ? input.event.call.usage : null;
      if (!usage) return ordinary.event?.(input);
      // Counted with the call and not with its step, so that a step that is cut off still counts.
      const tokens = usage.inputTokens + usage.outputTokens;
      saveGoal(context, spend(goalNamed(context, id), momentOf(context), { tokens }));
      return ordinary.event?.(input);
    },
    'goal.brief': () => GoalBrief.parse(goalNamed(context, id)),
    'goal.pin': (origin) => pin(context, id, origin),
    'goal.next': () => assign(context, id, run, ordinary),
    'goal.handIn'({ fence, work }) {
      const clean = scrub(HandIn, work, context.vault.known());
      saveGoal(context, handIn(...underLease(fence), clean, momentOf(context)));
    },
    'goal.terms': ({ fence }) => termsOf(...underLease(fence)),
    'goal.settle': ({ fence, result }) => settleStep(context, run, ...underLease(fence), result),
  };
}

export function pin(context: Context, id: string, found: Origin): Origin {
  const goal = goalNamed(context, id);
  if (!goal.origin) saveGoal(context, { ...goal, origin: found });
  return goal.origin ?? found;
}

async function assign(context: Context, id: string, run: string, ordinary: Calls): Promise<Assignment[]> {
  const moment = momentOf(context);
  let goal = goalNamed(context, id);
  const tookTurn = goal.run?.id === run && goal.run.tookTurn;
  const { steps, reason } = decide(goal, moment, runNamed(context, run).byHand ? 'owner' : 'schedule');
  const isNew = (step: (typeof steps)[number]): boolean =>
    costsATurn(step) && !goal.leases.some(({ todo }) => todo === step.todo);
  const leases = steps
    .filter((step) => !(tookTurn && isNew(step)))
    .map((step) => {
      const given = lease(goal, step, { run }, moment.now);
      goal = given.goal;
      return given.lease;
    });
  if (leases.length === 0) return [];
  saveGoal(context, { ...goal, run: { id: run, tookTurn } });

  const assignments: Assignment[] = [];
  for (const held of leases) {
    const item = itemFor(goal, held);
    const verdict = await ordinary['item.begin']?.(item);
    const current = goalNamed(context, id);
    if (!current.leases.some(({ fence }) => fence === held.fence)) continue;
    if (verdict !== 'work') {
      saveGoal(
        context,
        held.handIn ? setAside(current, held, moment) : release(current, held, moment, 'free'),
      );
      continue;
    }
    const packet = buildPacket(current, held, moment);
    const { step, todo, fence } = held;
    const packetBytes = costsATurn(held) && !held.handIn ? bytesOf(packet) : undefined;
    if (step !== 'look')
      saveGoal(context, current, {
        kind: 'decision',
        // The decision's own reason names only the first of the todos that start together.
        text: held === leases[0] ? reason : t('“{{title}}” is next.', { title: item.title }),
        step,
        todo,
        fence,
        run,
        item: item.key,
        packetBytes,
      });
    const base = held.base ?? current.origin?.base ?? fail('internal', 'The goal has no starting commit.');
    assignments.push({
      ...held,
      item: item.key,
      todo: todoNamed(current, todo),
      base,
      packet,
      reach: reachOf(current, todo),
    });
  }
  return assignments;
}
