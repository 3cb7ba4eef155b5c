import { z } from 'zod';
import type { ItemView } from '../api/runs.ts';
import { Instant } from '../basics.ts';
import { Project } from '../capabilities/issues.ts';
import { CommitId } from '../effects.ts';
import { phrase } from '../i18n/index.ts';
import { clip } from '../text/plain.ts';
import type { WorkRequest } from '../work-request.ts';

export const Category = z.enum([
  'test',
  'build',
  'lint',
  'dependency',
  'configuration',
  'infrastructure',
  'flaky',
  'unknown',
]);
export type Category = z.infer<typeof Category>;

export const CATEGORIES: Readonly<Record<Category, string>> = {
  test: phrase('Failing test'),
  build: phrase('Build error'),
  lint: phrase('Lint or format'),
  dependency: phrase('Dependency'),
  configuration: phrase('CI configuration'),
  infrastructure: phrase('Infrastructure'),
  flaky: phrase('Flaky test'),
  unknown: phrase('Cause unknown'),
};

/** A changed file, a file that the log names, or a commit since the branch was last green. */
export const Culprit = z.object({
  kind: z.enum(['file', 'commit']),
  name: z.string(),
  url: z.string().optional(),
});
export type Culprit = z.infer<typeof Culprit>;

/** Lines of a job's log. Code copied them from there, so none is a model's word. */
export const Quote = z.object({
  job: z.string(),
  url: z.string().optional(),
  line: z.number(),
  text: z.string(),
  /** The same lines among their neighbours. */
  context: z.string(),
});
export type Quote = z.infer<typeof Quote>;

export const Diagnosis = z.object({
  kind: z.literal('ci-doctor'),
  at: Instant,
  account: z.string(),
  project: Project,
  pipeline: z.string(),
  branch: z.string(),
  commit: z.string(),
  /** The names of the jobs that failed. */
  jobs: z.array(z.string()),
  category: Category,
  cause: z.string(),
  fix: z.string(),
  culprit: Culprit.optional(),
  /** When it is empty, the rest is only a guess. */
  evidence: z.array(Quote),
  /** The same failure was diagnosed before, so no model was asked. */
  repeat: z.object({ times: z.number(), since: Instant }).optional(),
});
export type Diagnosis = z.infer<typeof Diagnosis>;

export function diagnosisOf({ detail }: { readonly detail?: unknown }): Diagnosis | undefined {
  return Diagnosis.safeParse(detail).data;
}

/** The input of `run.request` that hands a diagnosis to the fixer. Its text is for agents, and so in English. */
export function handOver(
  item: Pick<ItemView, 'key' | 'reference' | 'url'>,
  { account, project, branch, commit, jobs, category, cause, fix, culprit, evidence }: Diagnosis,
): { account: string; request: WorkRequest } {
  const text = [
    `CI failed on ${branch}, at commit ${commit}. Make it pass. The diagnosis below may be wrong.`,
    `Failed jobs: ${jobs.join(', ')}\nCategory: ${category}\nLikely culprit: ${culprit?.name ?? 'unknown'}`,
    `Cause: ${cause}\nSuggested fix: ${fix}`,
    ...evidence.map(({ job, line, context }) => `The log of ${job}, around line ${line}:\n${context}`),
  ];
  return {
    account,
    request: {
      key: clip(`ci/${commit}/${item.key}`, 500),
      project,
      title: clip(`Fix CI on ${branch}`, 500),
      text: clip(text.join('\n\n'), 150_000),
      target: branch,
      failedCommit: CommitId.parse(commit),
      origin: { reference: clip(item.reference, 500), url: item.url },
    },
  };
}
