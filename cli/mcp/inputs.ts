import { z } from 'zod';
import { DeadEndDraft, GateDraft, Notes, TodoDraft } from '../../core/goals/proposals.ts';

// The API's own schemas, with words for an agent. They are strict, so that a field that it makes up, such as
// `done` or `approved`, is refused and not silently dropped.

const todo = z.string().max(200).optional();

export const NoInput = z.strictObject({});

export const OnGoal = z.strictObject({
  goal: z.string().min(1).max(200).describe('The goal’s id, from list_goals.'),
});

export const OnLease = OnGoal.extend({
  fence: z.int().positive().describe('The lease’s number, from claim.'),
});

export const ClaimInput = OnGoal.extend({
  todo: todo.describe('A todo’s id. Leave it out to get the most important one that is ready.'),
});

export const ReportInput = OnLease.extend({
  summary: Notes.shape.summary.describe('The approach that you took, in two sentences at most.'),
  tokens: z.int().min(0).max(1e10).default(0).describe('Tokens that this turn used, if you know.'),
});

const SCOPES =
  'A path to change (for a check’s file or an existing test, its exact path), a host to reach, publishing the branch early, or more budget.';

const drafted = TodoDraft.shape;
const Proposed = z.strictObject({
  id: drafted.id.describe('Short: lower-case letters, digits and dashes.'),
  title: drafted.title,
  detail: drafted.detail.describe('What a colleague with no other context needs.'),
  priority: drafted.priority.describe('From 1, the most important, to 5.'),
  after: drafted.after.describe('Ids of the todos that must be done first.'),
  check: drafted.check.describe(
    'A shell command that fails now and passes once the todo is done. Without one, the acceptance checks must pass.',
  ),
  waitsFor: drafted.waitsFor.describe(
    'Holds it back until a time (UTC), until a merge request is merged (its address or branch), or until a command succeeds.',
  ),
  needs: drafted.needs.describe(`What it needs beyond the packet’s limits. The owner is asked. ${SCOPES}`),
});

export const PlanInput = OnGoal.extend({
  todos: z.array(Proposed).max(200),
  replace: z.boolean().default(false).describe('Drop the open todos that no one holds and no gate stops.'),
});

export const DeadEndInput = OnGoal.extend({
  todo: todo.describe('The todo that it was tried for. Leave it out for the goal as a whole.'),
  approach: DeadEndDraft.shape.approach.describe('What was tried, so that another agent would recognise it.'),
  why: DeadEndDraft.shape.why.describe('The evidence that it cannot work, such as the error’s own words.'),
});

export const GateInput = OnGoal.extend({
  todo: todo.describe('The todo that cannot go on without the answer. Leave it out and nothing stops.'),
  question: GateDraft.shape.question.describe('One concrete question, with the reason for asking.'),
  options: GateDraft.shape.options.describe('The possible answers, for a question with no scope.'),
  scope: GateDraft.shape.scope.describe(`What an approval would grant. ${SCOPES}`),
});
