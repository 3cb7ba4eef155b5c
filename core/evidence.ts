import { z } from 'zod';

export const CheckResult = z.object({
  name: z.enum(['setup', 'lint', 'test']),
  command: z.string(),
  /** `flaky` failed once and passed when run again. */
  status: z.enum(['passed', 'flaky', 'failed', 'timed-out']),
  seconds: z.number(),
  /** The start and the end of the output, without colour codes or secrets. */
  output: z.string(),
});
export type CheckResult = z.infer<typeof CheckResult>;

export function hasPassed({ status }: CheckResult): boolean {
  return status === 'passed' || status === 'flaky';
}

export const ChangedFile = z.object({
  path: z.string(),
  status: z.enum(['added', 'modified', 'deleted', 'renamed']),
  added: z.number(),
  removed: z.number(),
});
export type ChangedFile = z.infer<typeof ChangedFile>;

/** A reason that the owner, and nobody else, must decide about a change. */
export const Hold = z.object({
  kind: z.enum([
    'weakened-tests',
    'protected-path',
    'oversized',
    'secret',
    'tampering',
    'confidential',
    'repeat',
  ]),
  message: z.string(),
});
export type Hold = z.infer<typeof Hold>;

/** What Loop X saw for itself about a change. Nothing here is the fixing agent's word. */
export const Evidence = z.object({
  base: z.string(),
  commit: z.string(),
  files: z.array(ChangedFile),
  /** Unified, with secrets masked. */
  diff: z.string(),
  diffIsCut: z.boolean(),
  /** Absent where the checks were not run on the base, as in a goal's turn. */
  baseWasGreen: z.boolean().optional(),
  checks: z.array(CheckResult),
  /** How the changed tests fare on the base, without the rest of the change. */
  withoutFix: z.enum(['tests-fail', 'tests-pass', 'no-new-tests', 'not-run']),
  review: z.object({ agent: z.string(), agrees: z.boolean(), reason: z.string() }).optional(),
});
export type Evidence = z.infer<typeof Evidence>;
