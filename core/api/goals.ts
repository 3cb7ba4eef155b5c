import { z } from 'zod';
import { Instant, Settings } from '../basics.ts';
import { CheckResult } from '../evidence.ts';
import { DeadEnd, Decision, Gate, Lease, Step, Todo, Verdict } from '../goals/goal.ts';
import { DeadEndDraft, GateDraft, Notes, TodoDrafts } from '../goals/proposals.ts';
import { GoalId, GoalSettings, Way } from '../goals/settings.ts';
import { Done, method, Nothing } from '../protocol/rpc.ts';
import { EffectView, RunDetail } from './runs.ts';

export const GoalStatus = z.enum([
  'running',
  /** A turn could start now. */
  'ready',
  'waiting',
  /** Every todo that is left needs the answer to a gate. */
  'asking',
  'over-budget',
  'stuck',
  'paused',
  'cancelled',
  /** Only once Loop X has seen the acceptance checks pass. */
  'done',
]);
export type GoalStatus = z.infer<typeof GoalStatus>;

export const TodoView = Todo.extend({
  /** The objective comes after every other todo, which may be more than a draft can name. */
  after: z.array(z.string()),
  /** `gated`, `waiting` and `after` are the three ways to be blocked: by a gate, a condition or other todos. */
  status: z.enum(['running', 'ready', 'gated', 'waiting', 'after', 'done', 'dropped']),
  /** Why it is blocked, as a sentence. */
  reason: z.string().optional(),
  lease: Lease.pick({ fence: true, run: true, client: true, until: true }).optional(),
});
export type TodoView = z.infer<typeof TodoView>;

export const GateView = Gate.extend({
  goal: z.string(),
  /** Exactly what an approval grants, in Loop X's words. */
  grants: z.string().optional(),
  /** Its grant holds now, and can be revoked. */
  inForce: z.boolean(),
});
export type GateView = z.infer<typeof GateView>;

export const BudgetView = z.object({
  turns: z.object({ used: z.number(), most: z.number() }),
  tokens: z.object({ used: z.number(), most: z.number().optional() }),
  hoursToday: z.object({ used: z.number(), most: z.number().optional() }),
});
export type BudgetView = z.infer<typeof BudgetView>;

/** One line of a goal's history. A `decision` to run and the `result` that came of it share a `fence`. */
export const GoalEntry = z.object({
  seq: z.number(),
  at: Instant,
  kind: z.enum(['decision', 'result', 'gate', 'note']),
  text: z.string(),
  step: Step.optional(),
  todo: z.string().optional(),
  fence: z.number().optional(),
  gate: z.string().optional(),
  verdict: Verdict.optional(),
  /** `run.show` has this item, with its diff and its checks' output. */
  run: z.string().optional(),
  item: z.string().optional(),
  commit: z.string().optional(),
  checks: z.array(CheckResult.omit({ output: true })).optional(),
  /** The size of the packet that the turn was given. */
  packetBytes: z.number().optional(),
});
export type GoalEntry = z.infer<typeof GoalEntry>;

export const GoalSummary = z.object({
  id: z.string(),
  /** What its runs and cards have as their `loop`. */
  loop: z.string(),
  /** The objective's first line. */
  title: z.string(),
  way: Way,
  status: GoalStatus,
  reason: z.string(),
  /** Turns taken, whatever came of them. */
  turns: z.number(),
  budget: BudgetView,
  progress: z.object({ done: z.number(), of: z.number() }),
  openGates: z.number(),
  /** The open todo of the highest priority, also while it is blocked. */
  top: TodoView.optional(),
  /** The run that is under way or waits. */
  run: z.string().optional(),
  createdAt: Instant,
});
export type GoalSummary = z.infer<typeof GoalSummary>;

export const GoalView = GoalSummary.extend({
  settings: GoalSettings,
  decision: Decision,
  branch: z.string(),
  /** The newest verified commit. */
  head: z.string().optional(),
  /** Open ones by priority, blocked or not; then the finished. `after` gives the graph's edges. */
  todos: z.array(TodoView),
  /** Open ones first. */
  gates: z.array(GateView),
  deadEnds: z.array(DeadEnd),
  directions: z.array(z.string()),
  /** The newest 200, oldest first. `goal.timeline` has the rest. */
  timeline: z.array(GoalEntry),
  /** Once it is done: its push and merge request, or for a plain folder where the finished copy is. */
  result: z.object({ effects: z.array(EffectView), folder: z.string().optional() }).optional(),
  progressPath: z.string(),
});
export type GoalView = z.infer<typeof GoalView>;

export const Claim = z.object({
  todo: z.string(),
  fence: z.number(),
  until: Instant,
  /** A checkout for this lease alone. Loop X reads its files, committed or not. */
  worktree: z.string(),
  /** The owner's set-up command, which has not been run in it. Empty if there is none. */
  setup: z.string(),
  packet: z.string(),
});
export type Claim = z.infer<typeof Claim>;

export const TurnResult = GoalSummary.extend({
  /** Absent when the decision was not to run. `reason` then says why. */
  turn: RunDetail.optional(),
  /** What came of its steps. Empty while the run has to wait. */
  results: z.array(GoalEntry),
});
export type TurnResult = z.infer<typeof TurnResult>;

export const ReportResult = GoalSummary.extend({
  /** Absent while verification has to wait. `reason` then says why. */
  verdict: Verdict.optional(),
  /** The work's own result, and then that of the acceptance checks if they came next. */
  results: z.array(GoalEntry),
  /** What the check that failed printed. */
  output: z.string().optional(),
});
export type ReportResult = z.infer<typeof ReportResult>;

const ById = z.object({ id: z.string().max(200) });
const OnTodo = ById.extend({ todo: z.string().max(200).optional() });
const OnGate = ById.extend({ gate: z.string().max(200) });
const OnLease = ById.extend({ fence: z.int().positive() });

/** All that an outside agent is offered. None answers a gate, approves a write or changes a setting. */
export const goalClientCalls = {
  'goal.list': method(Nothing, z.array(GoalSummary)),
  'goal.show': method(ById, GoalView),
  /** For this todo, or else for the turn that comes next. */
  'goal.packet': method(OnTodo, z.object({ packet: z.string(), bytes: z.number() })),
  /** On `run`, the step is `work`, so claim, or `plan`, so propose one. It changes nothing. */
  'goal.shouldRun': method(ById, Decision),
  /** A `conflict`, with the decision's reason, unless that is to work. */
  'goal.claim': method(OnTodo.extend({ client: z.string().trim().min(1).max(100).default('client') }), Claim),
  /** Gives a lease that has not expired another turn's time. */
  'goal.renew': method(OnLease, Claim.pick({ until: true })),
  /** Hands the worktree in, and answers once Loop X has verified it or has to wait. A late one is `refused`. */
  'goal.report': method(
    OnLease.extend({ ...Notes.shape, tokens: z.int().min(0).max(1e10).default(0) }),
    ReportResult,
  ),
  /** The answer to a report, for a client that did not stay for it. It waits in the same way. */
  'goal.verdict': method(OnLease, ReportResult),
  /** Adds todos. With `replace`, or when a new plan is due, they take the place of those that are open. */
  'goal.plan': method(ById.extend({ todos: TodoDrafts, replace: z.boolean().default(false) }), GoalView),
  'goal.deadEnd': method(OnTodo.extend(DeadEndDraft.shape), Done),
  /** Stops `todo`, if one is named. Asking for a scope again gives the gate that asked for it first. */
  'goal.raiseGate': method(OnTodo.extend(GateDraft.shape), GateView),
};

export const goalCalls = {
  ...goalClientCalls,
  /** `settings` are `GoalSettings`. The first turn comes after one rest, or at once with `start`. */
  'goal.add': method(
    z.object({ id: GoalId, settings: Settings, start: z.boolean().default(false) }),
    GoalView,
  ),
  /** Changes the settings that are named, and `null` restores a default. Where the goal works cannot change. */
  'goal.update': method(ById.extend({ settings: Settings }), GoalView),
  /** Takes the next turn without its rest, or joins the one under way. With `wait` it answers at its end. */
  'goal.turn': method(ById.extend({ wait: z.boolean().default(true) }), TurnResult),
  /** The entries before `before`, oldest first. */
  'goal.timeline': method(
    ById.extend({ before: z.number().optional(), limit: z.int().min(1).max(5000).default(200) }),
    z.array(GoalEntry),
  ),
  /** Its PROGRESS.md. */
  'goal.progress': method(ById, z.object({ path: z.string(), text: z.string() })),
  /** `choice` is an option's value or label, or for a question any words. A second answer is a `conflict`. */
  'goal.answer': method(
    OnGate.extend({
      choice: z.string().trim().min(1).max(1000),
      note: z.string().trim().max(1000).default(''),
    }),
    GateView,
  ),
  'goal.revoke': method(OnGate, GateView),
  /** The turn under way finishes, and no other starts. */
  'goal.pause': method(ById, GoalView),
  'goal.resume': method(ById, GoalView),
  /** The owner's words go into every later packet, and a new plan is due. */
  'goal.redirect': method(ById.extend({ text: z.string().trim().min(1).max(2000) }), GoalView),
  /** Stops the turn under way. Nothing is pushed. */
  'goal.cancel': method(ById, GoalView),
  /** Forgets a goal that has ended. Its branch stays. */
  'goal.remove': method(ById, Done),
};
