import { z } from 'zod';
import { Instant } from './basics.ts';
import { sentences } from './i18n/index.ts';

export const ProblemKind = z.enum([
  /** The owner's input is wrong. */
  'invalid',
  'not-found',
  'conflict',
  /** The host cannot be reached, and nothing was sent. Never a sign of a bad token. */
  'unreachable',
  /** The service or the model answered with a server error. */
  'unavailable',
  'rate-limited',
  /** The agent's subscription is used up until `retryAt`. */
  'usage-limit',
  /** The Mac slept, or the network went away, part-way through the work. */
  'interrupted',
  /** The keychain refuses or does not answer. */
  'locked',
  /** The ledger cannot be used: its disk is full, or it is damaged. No work is at fault. */
  'storage',
  'signed-out',
  /** Signed in, but without the permission. */
  'forbidden',
  /** A write was sent and no answer came, so it may or may not have happened. */
  'unconfirmed',
  /** One of Loop X's own boundaries said no. */
  'refused',
  /** A program is missing, or cannot enforce what was asked of it. */
  'unsupported',
  /** The project's set-up, toolchain or target branch is broken. */
  'project',
  /** A service or an agent answered in the wrong shape. */
  'bad-answer',
  'timeout',
  'stopped',
  'internal',
]);
export type ProblemKind = z.infer<typeof ProblemKind>;

/** What went wrong and what to do about it, in words for the owner. Never holds a secret. */
export const Problem = z.object({
  kind: ProblemKind,
  message: z.string(),
  fix: z.string().optional(),
  /** The command that `fix` says to run, for a Copy button. */
  command: z.string().optional(),
  /** The form field or the place in a file, such as `settings.projects.0.test`. */
  path: z.string().optional(),
  host: z.string().optional(),
  account: z.string().optional(),
  agent: z.string().optional(),
  retryAt: Instant.optional(),
});
export type Problem = z.infer<typeof Problem>;

export class ProblemError extends Error {
  readonly problem: Problem;

  constructor(problem: Problem) {
    super(describeProblem(problem));
    this.name = 'ProblemError';
    this.problem = problem;
  }
}

export function fail(
  kind: ProblemKind,
  message: string,
  more: Omit<Problem, 'kind' | 'message'> = {},
): never {
  throw new ProblemError({ kind, message, ...more });
}

/** Keeps only the message of a foreign error: libraries hang requests, tokens included, on theirs. */
export function toProblem(error: unknown): Problem {
  if (error instanceof ProblemError) return error.problem;
  return { kind: 'internal', message: error instanceof Error ? error.message : String(error) };
}

export function describeProblem({ message, fix }: Problem): string {
  return sentences(message, fix);
}

const PASSES_BY_ITSELF: ReadonlySet<ProblemKind> = new Set([
  'unreachable',
  'unavailable',
  'rate-limited',
  'usage-limit',
  'interrupted',
  'locked',
  'storage',
]);

/** Whether waiting is the cure. Such a problem spends no attempt and fails no run. */
export function isTransient(problem: Problem): boolean {
  return PASSES_BY_ITSELF.has(problem.kind);
}

/** People move and delete things at any moment, so for this reading one that has gone is no error. */
export function unlessGone<Value>(reading: Promise<Value>): Promise<Value | undefined> {
  return reading.catch((error: unknown) => {
    if (toProblem(error).kind === 'not-found') return undefined;
    throw error;
  });
}
