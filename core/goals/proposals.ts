import { z } from 'zod';
import { Id, Instant } from '../basics.ts';
import { ShortText } from '../fields.ts';
import { ProjectSettings } from '../project-settings.ts';
import { Command, PathPattern } from './settings.ts';

// All that an agent or a client can put forward. None of it has a place for a check of the goal's own,
// and a scope here is only ever a request.

/** What a gate asks for. */
export const Scope = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('path'), path: PathPattern }),
  z.object({ kind: z.literal('host'), host: ProjectSettings.shape.hosts.unwrap().element }),
  /** Publishing the work that is verified so far, before the goal is done. */
  z.object({ kind: z.literal('effect'), effect: z.enum(['branch.push', 'change.open']) }),
  z.object({
    kind: z.literal('budget'),
    turns: z.int().min(0).max(2000).default(0),
    tokens: z.int().min(0).default(0),
  }),
]);
export type Scope = z.infer<typeof Scope>;

/** What a todo waits for, beside other todos. */
export const Condition = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('time'), at: Instant }),
  /** A merge request's address or its branch. Empty for the goal's own. */
  z.object({ kind: z.literal('merge'), change: ShortText }),
  z.object({ kind: z.literal('command'), command: Command.min(1) }),
]);
export type Condition = z.infer<typeof Condition>;

export const TodoDraft = z.object({
  id: Id,
  title: ShortText.min(1),
  detail: z.string().trim().max(2000).default(''),
  /** 1 comes first. */
  priority: z.int().min(1).max(5).default(3),
  /** Ids of the todos that must be done first. */
  after: z.array(Id).max(50).default([]),
  /** It runs only in the sandbox. Without one, the acceptance checks decide. */
  check: Command.default(''),
  waitsFor: Condition.optional(),
  /** Each that is not granted yet becomes a gate. */
  needs: z.array(Scope).max(5).default([]),
});
export type TodoDraft = z.infer<typeof TodoDraft>;

export const TodoDrafts = z.array(TodoDraft).max(200);

export const GateDraft = z.object({
  question: z.string().trim().min(1).max(1000),
  /** For a question with no scope. One with a scope has Loop X's own options. */
  options: z.array(z.string().trim().min(1).max(200)).max(6).default([]),
  scope: Scope.optional(),
});
export type GateDraft = z.infer<typeof GateDraft>;

export const DeadEndDraft = z.object({
  approach: z.string().trim().min(1).max(1000),
  why: z.string().trim().min(1).max(2000),
});
export type DeadEndDraft = z.infer<typeof DeadEndDraft>;

/** What whoever took a turn says about it. Whether the todo is done is not among it. */
export const Notes = z.object({
  summary: z.string().trim().max(2000).default(''),
  todos: TodoDrafts.default([]),
  deadEnds: z.array(DeadEndDraft).max(10).default([]),
  gate: GateDraft.optional(),
});
export type Notes = z.infer<typeof Notes>;
