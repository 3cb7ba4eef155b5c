import { z } from 'zod';
import { Instant } from '../basics.ts';
import { CommitId, LoopBranch } from '../effects.ts';
import { Hold } from '../evidence.ts';
import { Condition, Notes, Scope, TodoDraft } from './proposals.ts';
import { GoalId, GoalSettings } from './settings.ts';

/** The todo that every goal has. It comes after all others, and its checks are the acceptance checks. */
export const OBJECTIVE = 'objective';

export const Todo = TodoDraft.omit({ needs: true }).extend({
  state: z.enum(['open', 'done', 'dropped']),
  attempts: z.number(),
  /** Gone once it is met. */
  waitsFor: Condition.optional(),
  lookedAt: Instant.optional(),
  /** Set once, by the turn that was verified. `after` is the last fencing number that was out by then. */
  proof: z.object({ commit: CommitId, fence: z.number(), after: z.number(), at: Instant }).optional(),
});
export type Todo = z.infer<typeof Todo>;

export const Step = z.enum([
  /** An agent proposes todos. */
  'plan',
  /** An agent, a runner or a client works on one todo, and Loop X verifies the result. */
  'work',
  /** The acceptance checks, on what the todos have made. */
  'accept',
  /** Whether the merge or the command that a todo waits for has come about. */
  'look',
  /** What an effect gate has granted. */
  'publish',
]);
export type Step = z.infer<typeof Step>;

/** Work that awaits verification. A client's has no commit until Loop X has read its worktree. */
export const HandIn = z.object({
  notes: Notes,
  commit: CommitId.optional(),
  /** What was wrong in the worktree, beside what the commit shows. */
  holds: z.array(Hold).default([]),
});
export type HandIn = z.infer<typeof HandIn>;

export const Lease = z.object({
  todo: z.string(),
  step: Step,
  /** Higher than that of every lease before it. A result must quote it. */
  fence: z.number(),
  /** The run that is at work on it. */
  run: z.string().optional(),
  /** The name that an outside client gave. */
  client: z.string().optional(),
  /** The goal's head when it was given. Absent when that was still the starting commit. */
  base: CommitId.optional(),
  since: Instant,
  until: Instant,
  handIn: HandIn.optional(),
});
export type Lease = z.infer<typeof Lease>;

export const Gate = z.object({
  id: z.string(),
  /** `stuck` holds up the whole goal, and every other kind only `todos`. */
  kind: z.enum(['question', 'scope', 'stuck']),
  /** Loop X's words are code's own. Anyone else's may say anything, and grant no more than `scope`. */
  askedBy: z.enum(['loopx', 'agent']),
  question: z.string(),
  /** For a scope: `once`, `always` and `deny`. For a stuck goal: `retry` and `cancel`. */
  options: z.array(z.object({ value: z.string(), label: z.string() })),
  scope: Scope.optional(),
  todos: z.array(z.string()),
  state: z.enum(['open', 'answered', 'revoked', 'withdrawn']),
  askedAt: Instant,
  answer: z.object({ choice: z.string(), label: z.string(), note: z.string(), at: Instant }).optional(),
  /** The todos that have had their one turn under a grant that was for once. */
  usedBy: z.array(z.string()),
});
export type Gate = z.infer<typeof Gate>;

export const DeadEnd = z.object({
  todo: z.string(),
  approach: z.string(),
  why: z.string(),
  /** `loopx` saw it fail. An agent's is its own word. */
  seenBy: z.enum(['loopx', 'agent']),
  at: Instant,
  /** The turn whose timeline entry has the evidence. */
  fence: z.number().optional(),
  /** Stands for the failed files and their checks, so that a repeat is known without running them. */
  fingerprint: z.string().optional(),
  /** The paths that were refused. */
  paths: z.array(z.string()).optional(),
});
export type DeadEnd = z.infer<typeof DeadEnd>;

/** Where the goal started, fixed by its first step. */
export const Origin = z.object({ project: z.string(), target: z.string(), base: CommitId });
export type Origin = z.infer<typeof Origin>;

/** All that is known about a goal, apart from its timeline. The functions beside this file never change one. */
export const Goal = z.object({
  id: GoalId,
  settings: GoalSettings,
  /** Absent for a plain folder. */
  account: z.string().optional(),
  branch: LoopBranch,
  createdAt: Instant,
  phase: z.enum(['active', 'paused', 'cancelled', 'done']),
  origin: Origin.optional(),
  /** The newest verified commit. Absent until there is one. */
  head: CommitId.optional(),
  /** The last head that failed the acceptance checks, and the last that was published. */
  rejectedHead: CommitId.optional(),
  publishedHead: CommitId.optional(),
  todos: z.array(Todo),
  leases: z.array(Lease),
  /** The last fencing number that was given out. */
  fence: z.number(),
  gates: z.array(Gate),
  deadEnds: z.array(DeadEnd),
  /** What the owner has said since, oldest first. */
  directions: z.array(z.string()),
  lastFailure: z.string().optional(),
  spent: z.object({ turns: z.number(), tokens: z.number(), day: z.string(), msThatDay: z.number() }),
  /** Turns in a row with no verified work. */
  stalls: z.number(),
  needsPlan: z.boolean(),
  restsUntil: Instant,
  /** The newest run until its end has been noted, and whether it has had its one turn. */
  run: z.object({ id: z.string(), tookTurn: z.boolean() }).optional(),
  /** The item that carries the finished goal's writes. */
  ending: z.object({ run: z.string(), item: z.string() }).optional(),
});
export type Goal = z.infer<typeof Goal>;

/** The time, as the pure functions are told it. */
export interface Moment {
  readonly now: number;
  /** The day on this Mac, and when it ends. */
  readonly day: string;
  readonly dayEndsAt: number;
}

export const Decision = z.object({
  answer: z.enum(['run', 'ask', 'wait', 'over-budget', 'stuck', 'done', 'cancelled']),
  reason: z.string(),
  /** For `run`: what may start now, side by side. */
  steps: z.array(z.object({ step: Step, todo: z.string() })).default([]),
  waitsFor: z.enum(['time', 'todo', 'merge', 'command', 'client', 'resume']).optional(),
  /** When the answer changes by itself. */
  until: Instant.optional(),
});
export type Decision = z.infer<typeof Decision>;

/** How a step ended. Only `verified` is progress. */
export const Verdict = z.enum([
  'verified',
  'planned',
  'asked',
  'looked',
  'published',
  'no-change',
  /** It changed what it may not. */
  'refused',
  'repeat',
  'conflict',
  'checks-failed',
  'review-failed',
  'bad-plan',
  'expired',
  /** Loop X, the network or the agent's limit got in the way. */
  'interrupted',
]);
export type Verdict = z.infer<typeof Verdict>;

export function hasEnded({ phase }: Goal): boolean {
  return phase === 'done' || phase === 'cancelled';
}

/** A goal's runs, cards and PROGRESS.md go by this name, as a loop's go by its id. */
export function loopIdOf(goal: string): string {
  return `goal-${goal}`;
}

export const GOAL_KIND = 'goal';
