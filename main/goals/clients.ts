import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Claim, GateView } from '../../core/api/goals.ts';
import { instant, MINUTE } from '../../core/basics.ts';
import { budgetOf, exhausted } from '../../core/goals/budget.ts';
import { addDeadEnd, addTodos, replan } from '../../core/goals/course.ts';
import { isPlanDue, readyTodos } from '../../core/goals/decide.ts';
import { gateNamed, raiseGate } from '../../core/goals/gates.ts';
import { OBJECTIVE, type Goal, type Step } from '../../core/goals/goal.ts';
import { heldLease, lease, lentName, release, renew } from '../../core/goals/leases.ts';
import { loopFor } from '../../core/goals/manifest.ts';
import { buildPacket } from '../../core/goals/packet.ts';
import { DeadEndDraft, GateDraft, TodoDrafts, type TodoDraft } from '../../core/goals/proposals.ts';
import { GoalBrief } from '../../core/goals/steps.ts';
import { blockSentence, openTodos, standingOf, todoNamed } from '../../core/goals/todos.ts';
import { t } from '../../core/i18n/index.ts';
import { fail } from '../../core/problem.ts';
import { bytesOf } from '../../core/text/bytes.ts';
import type { Context } from '../context.ts';
import { grantOf } from '../runs/host-calls.ts';
import { runJob } from '../supervisor/job.ts';
import { scrub } from '../vault/scrub.ts';
import { gateView } from './cards.ts';
import { activeGoal } from './commands.ts';
import { pin } from './host-calls.ts';
import { goalNamed, saveGoal } from './store.ts';
import { decisionFor, goalFolder, momentOf } from './views.ts';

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
    // What will not go now goes with the goal.
    await removeAbandoned(context, id).catch(() => undefined);
    return { todo, fence, until: held.until, worktree, setup: goal.settings.setup, packet };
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

/** Nobody reads an expired lease's worktree. The newest is kept, for its client to take its work from. */
async function removeAbandoned(context: Context, id: string): Promise<void> {
  const folder = goalFolder(context, id);
  const names = new Set(await readdir(folder));
  const goal = goalNamed(context, id);
  const abandoned = Array.from({ length: goal.fence }, (_, index) => index + 1)
    .filter((fence) => !goal.leases.some((held) => held.fence === fence))
    .map(lentName)
    .filter((name) => names.has(name));
  for (const name of abandoned.slice(0, -1)) await rm(join(folder, name), { recursive: true, force: true });
}

export function renewLease(context: Context, id: string, fence: number): string {
  const moment = momentOf(context);
  const { now } = moment;
  const goal = goalNamed(context, id);
  const held = heldLease(goal, fence, undefined, now);
  // Time is charged when a lease ends, so one that never ended would have no limit.
  if (exhausted(budgetOf(release(goal, held, moment), moment)).includes('hoursToday'))
    fail('conflict', t('It has used its hours for today.'), {
      fix: t('Report the work before the lease expires.'),
    });
  const renewed = saveGoal(context, renew(goal, held, now));
  return heldLease(renewed, fence, undefined, now).until;
}

export function propose(context: Context, id: string, todos: TodoDraft[], replace: boolean): Goal {
  const goal = activeGoal(context, id);
  const drafts = scrub(TodoDrafts, todos, context.vault.known());
  const planned = (replace || isPlanDue(goal) ? replan : addTodos)(goal, drafts, context.clock.now());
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
  const saved = saveGoal(context, goal);
  return gateView(saved, gateNamed(saved, gate.id));
}
