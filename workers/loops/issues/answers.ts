import { z } from 'zod';

const common = {
  language: z.string().describe('The language that the issue is written in, as a tag such as en or zh-CN.'),
  summary: z.string().describe('One sentence for the owner’s digest.'),
  title: z.string().describe('When fixed: the merge request’s title. Otherwise empty.'),
  cause: z.string().describe('When fixed: why the problem happened. Otherwise empty.'),
  change: z.string().describe('When fixed: what you changed. Otherwise empty.'),
  reply: z
    .string()
    .describe('Unless fixed: the answer, the question, or what you tried and what stopped you.'),
  lesson: z.string().describe('One lasting fact about this project that would help next time, or empty.'),
};

/** With no test command nothing could verify a fix, so the schema does not offer one. */
export function fixerShape(
  canFix: boolean,
): z.ZodObject<typeof common & { outcome: z.ZodType<FixerAnswer['outcome']> }> {
  const outcome: z.ZodType<FixerAnswer['outcome']> = canFix
    ? FixerAnswer.shape.outcome
    : FixerAnswer.shape.outcome.exclude(['fixed']);
  return z.object({ outcome, ...common });
}

export function fixerSchema(canFix: boolean): z.ZodType<FixerAnswer> {
  return fixerShape(canFix).refine(
    (answer) => (answer.outcome === 'fixed' ? answer.title : answer.reply).trim() !== '',
    {
      error: 'A fix needs a title, and every other outcome needs a reply.',
    },
  );
}

export const FixerAnswer = z.object({
  outcome: z.enum(['fixed', 'answered', 'asked', 'escalated']),
  ...common,
  /** In a round of review comments: a reply to each thread, by its number in the prompt. */
  replies: z.array(z.object({ thread: z.number(), reply: z.string() })).optional(),
});
export type FixerAnswer = z.infer<typeof FixerAnswer>;

export const ReviewerAnswer = z.object({
  agrees: z.boolean().describe('True only if the diff resolves the issue and does nothing else of note.'),
  weakensTests: z.boolean().describe('True if it removes, skips or loosens a test, or special-cases one.'),
  reason: z.string().describe('Two sentences at most, in the issue’s language.'),
});
export type ReviewerAnswer = z.infer<typeof ReviewerAnswer>;
