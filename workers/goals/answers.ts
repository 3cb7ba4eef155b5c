import { z } from 'zod';
import { instant } from '../../core/basics.ts';
import { Notes } from '../../core/goals/proposals.ts';

// Strict structured output wants every property, and takes few rules. So these are plain, and `Notes` checks them.

const Need = z.object({
  kind: z.enum(['path', 'host', 'effect', 'budget']),
  value: z
    .string()
    .describe('A path or glob; a host name; branch.push or change.open; or a number of turns.'),
});

const Wait = z.object({
  kind: z.enum(['time', 'merge', 'command']),
  value: z
    .string()
    .describe(
      'An ISO 8601 time; a merge request’s address or branch, empty for the goal’s own; or a command.',
    ),
});

const Todo = z.object({
  id: z.string().describe('Short: letters, digits and dashes.'),
  title: z.string(),
  detail: z.string().describe('What a colleague with no other context needs. At most 2,000 characters.'),
  priority: z.number().describe('From 1, the most important, to 5.'),
  after: z.array(z.string()).describe('Ids of the todos that must be done first.'),
  check: z.string().describe('A command that fails now and passes once the todo is done.'),
  waitsFor: Wait.nullable(),
  needs: z.array(Need).describe('What it needs beyond the packet’s limits. The owner is asked for each.'),
});

export const AgentAnswer = z
  .object({
    summary: z.string().describe('Two sentences at most: the approach that you took.'),
    todos: z.array(Todo).describe('The plan, or on a turn of work any further todos that you found.'),
    deadEnds: z.array(z.object({ approach: z.string(), why: z.string() })),
    gate: z
      .object({ question: z.string(), options: z.array(z.string()), need: Need.nullable() })
      .nullable()
      .describe('A question that only the owner can answer, or null.'),
  })
  .transform(({ summary, todos, deadEnds, gate }): unknown => ({
    summary,
    deadEnds,
    todos: todos.map(({ waitsFor, needs, ...todo }) => ({
      ...todo,
      waitsFor: waitsFor ? conditionOf(waitsFor) : undefined,
      needs: needs.map(scopeOf),
    })),
    gate: gate ? { ...gate, scope: gate.need ? scopeOf(gate.need) : undefined } : undefined,
  }))
  .pipe(Notes);

export const ReviewerAnswer = z.object({
  agrees: z
    .boolean()
    .describe('True only if the diff does what the task asks, and passes the checks honestly.'),
  reason: z.string().describe('Two sentences at most.'),
});

function scopeOf({ kind, value }: z.infer<typeof Need>): object {
  return kind === 'budget' ? { kind, turns: Number(value) } : { kind, [kind]: value };
}

function conditionOf({ kind, value }: z.infer<typeof Wait>): object {
  if (kind !== 'time') return { kind, change: value, command: value };
  return { kind, at: Number.isNaN(Date.parse(value)) ? value : instant(Date.parse(value)) };
}
