import type { Claim, GateView, TurnResult } from '../../core/api/goals.ts';
import { instant, MINUTE } from '../../core/basics.ts';
import { spend } from '../../core/goals/budget.ts';
import { addDeadEnd, addTodos, replan } from '../../core/goals/course.ts';
import { isPlanDue, readyTodos } from '../../core/goals/decide.ts';
import { bytesOf } from '../../core/goals/fit.ts';
import { raiseGate } from '../../core/goals/gates.ts';
import { OBJECTIVE, type Goal, type Step } from '../../core/goals/goal.ts';
import { awaitsVerifying, handIn, heldLease, lease, release, renew } from '../../core/goals/leases.ts';
import { loopFor } from '../../core/goals/manifest.ts';
import { buildPacket } from '../../core/goals/packet.ts';
import { DeadEndDraft, GateDraft, Notes, TodoDrafts, type TodoDraft } from '../../core/goals/proposals.ts';
import { GoalBrief } from '../../core/goals/steps.ts';
import { blockSentence, openTodos, standingOf, todoNamed } from '../../core/goals/todos.ts';
import { t } from '../../core/i18n/index.ts';
import { fail } from '../../core/problem.ts';
import { hasEnded } from '../../core/runs.ts';
import type { Context } from '../context.ts';
import { awaitRun } from '../runs/commands.ts';
import { grantOf } from '../runs/host-calls.ts';
import { runJob } from '../supervisor/job.ts';
import { scrub } from '../vault/scrub.ts';
import { gateView } from './cards.ts';
import { activeGoal, requestTurn, turnResult } from './commands.ts';
import { pin } from './host-calls.ts';
import { goalNamed, saveGoal } from './store.ts';
import { decisionFor, momentOf } from './views.ts';

// What an outside agent or script can do to a goal. None of it grants anything, or completes a todo.

/** Enough for a first clone of a large repository. */
const LEND_LIMIT = 20 * MINUTE;

export function packetFor(context: Context, id: string, todo: string | undefined): string {
  const goal = goalNamed(context, id);
  return buildPacket(
    goal,
    todo === undefined ? nextTurn(context, goal) : { step: 'work', todo },
    momentOf(context),
  );
}

function nextTurn({ clock }: Context, goal: Goal): { step: Step; todo: string } {
  if (isPlanDue(goal)) return { step: 'plan', todo: OBJECTIVE };
  const [todo] = [...readyTodos(goal, clock.now()), ...openTodos(goal)];
  return { step: 'work', todo: todo?.id ?? OBJECTIVE };
}

export async function claim(context: Context, id: string, client: string, wanted?: string): Promise<Claim> {
  const before = goalNamed(context, id);
  const todo = claimable(context, before, wanted);
  const { goal, lease: held } = lease(before, { step: 'work', todo }, { client }, context.clock.now());
  const { fence, base } = held;
  const packet = buildPacket(goal, held, momentOf(context));
  const text = t('{{client}} claimed “{{title}}”.', { client, title: todoNamed(goal, todo).title });
  saveGoal(context, goal, {
    kind: 'decision',
    text,
    step: 'work',
    todo,
    fence,
    packetBytes: bytesOf(packet),
  });
  try {
    const { worktree } = await runJob(context, {
      name: 'goal.lend',
      input: { goal: GoalBrief.parse(goal), fence, base: base ?? goal.origin?.base },
      grant: grantOf(context, loopFor(goal)),
      calls: { 'goal.pin': (origin) => pin(context, id, origin) },
      limitMs: LEND_LIMIT,
    });
    return { todo, fence, until: held.until, worktree, packet };
  } catch (error) {
    const current = goalNamed(context, id);
    if (current.leases.some((other) => other.fence === fence))
      saveGoal(context, release(current, held, momentOf(context), 'free'));
    throw error;
  }
}

function claimable(context: Context, goal: Goal, wanted: string | undefined): string {
  const { steps, reason } = decisionFor(context, goal, 'client');
  const [first] = steps;
  if (first?.step !== 'work')
    return fail('conflict', reason, first ? { fix: t('Propose the plan first.') } : {});
  if (wanted === undefined) return first.todo;
  const standing = standingOf(goal, todoNamed(goal, wanted), context.clock.now());
  if (standing.is === 'ready') return wanted;
  return fail('conflict', blockSentence(standing) ?? t('The todo “{{id}}” is not free.', { id: wanted }));
}

export function renewLease(context: Context, id: string, fence: number): string {
  const now = context.clock.now();
  const goal = goalNamed(context, id);
  const renewed = saveGoal(context, renew(goal, heldLease(goal, fence, undefined, now), now));
  return heldLease(renewed, fence, undefined, now).until;
}

export async function report(
  context: Context,
  id: string,
  fence: number,
  said: Notes,
  tokens: number,
): Promise<TurnResult> {
  const moment = momentOf(context);
  const goal = goalNamed(context, id);
  const held = heldLease(goal, fence, undefined, moment.now);
  const notes = scrub(Notes, said, context.vault.known());
  saveGoal(context, spend(handIn(goal, held, { notes, holds: [] }, moment), moment, { tokens }));

  // A run that was under way may end without having come to this work, and then the next one does.
  for (;;) {
    const asked = requestTurn(context, id, 'client');
    const run = asked && (await awaitRun(context, asked.id));
    const isLeft = goalNamed(context, id).leases.some((one) => one.fence === fence && awaitsVerifying(one));
    if (run && hasEnded(run.status) && isLeft) continue;
    const result = turnResult(context, id, run);
    return {
      ...result,
      results: result.results.filter((entry) => entry.fence === fence || entry.step === 'accept'),
    };
  }
}

export function propose(context: Context, id: string, todos: TodoDraft[], replace: boolean): Goal {
  const goal = activeGoal(context, id);
  const drafts = scrub(TodoDrafts, todos, context.vault.known());
  const planned = (replace || goal.needsPlan ? replan : addTodos)(goal, drafts, context.clock.now());
  const text = t('Todos in the plan: {{count}}.', { count: openTodos(planned).length - 1 });
  return saveGoal(context, planned, { kind: 'result', step: 'plan', verdict: 'planned', text });
}

export function recordDeadEnd(context: Context, id: string, todo: string, said: DeadEndDraft): void {
  const goal = activeGoal(context, id);
  const own = { ...scrub(DeadEndDraft, said, context.vault.known()), todo: todoNamed(goal, todo).id };
  const text = t('A dead end was recorded: {{approach}}', { approach: own.approach });
  saveGoal(context, addDeadEnd(goal, { ...own, seenBy: 'agent', at: instant(context.clock.now()) }), {
    kind: 'note',
    text,
    todo,
  });
}

export function askOwner(context: Context, id: string, todo: string | undefined, said: GateDraft): GateView {
  const before = activeGoal(context, id);
  const todos = todo === undefined ? [] : [todoNamed(before, todo).id];
  const draft = scrub(GateDraft, said, context.vault.known());
  const { goal, gate } = raiseGate(before, { ...draft, askedBy: 'agent', todos }, context.clock.now());
  return gateView(saveGoal(context, goal), gate);
}
