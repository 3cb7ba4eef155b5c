import { z } from 'zod';
import type { Ci, Pipeline } from '../../core/capabilities/ci.ts';
import { readPull } from './pulls.ts';
import { JobReply, RunReply } from './replies.ts';
import { findRepository, type Repository } from './repositories.ts';
import { PAGE, type Session } from './session.ts';

const FAILED = ['failure', 'timed_out', 'startup_failure'];

export function actions(session: Session): Ci {
  const { api, read, transport } = session;
  return {
    async latest(project, of) {
      const repository = await findRepository(session, project);
      if ('branch' in of) return latestRuns(session, repository, { branch: of.branch });
      const { head } = await readPull(session, { project, change: of.change });
      return latestRuns(session, repository, { head_sha: head.sha });
    },

    async failedJobs({ project, id, attempt, status }) {
      // A job that may fail is listed as failed all the same, and only the run's result tells.
      if (status === 'passed') return [];
      const run = { ...(await findRepository(session, project)).at, run_id: Number(id) };
      const call = api.actions.listJobsForWorkflowRunAttempt({
        ...run,
        ...PAGE,
        attempt_number: Number(attempt),
      });
      const { jobs } = await read(z.object({ jobs: JobReply.array() }), call);
      return jobs
        .filter(({ conclusion }) => FAILED.includes(conclusion))
        .map(({ conclusion, steps, ...job }) => {
          const step = steps.find((each) => FAILED.includes(each.conclusion));
          const reason = step ? `${conclusion}: ${step.name}` : conclusion;
          return { project, id: job.id, name: job.name, url: job.html_url || undefined, reason };
        });
    },

    async *log({ project, id }) {
      const { at } = await findRepository(session, project);
      const { url } = api.actions.downloadJobLogsForWorkflowRun.endpoint({ ...at, job_id: Number(id) });
      yield* transport.stream({ url, download: true });
    },
  };
}

/** The newest run of each workflow, among the newest hundred. */
export async function latestRuns(
  { api, read }: Session,
  { id: project, at }: Repository,
  filter: { branch: string } | { head_sha: string },
): Promise<Pipeline[]> {
  const call = api.actions.listWorkflowRunsForRepo({
    ...at,
    ...PAGE,
    ...filter,
    page: 1,
    exclude_pull_requests: true,
  });
  const { workflow_runs: all } = await read(z.object({ workflow_runs: RunReply.array() }), call);
  // A pull request from a fork's `main` is listed under `main` too.
  const runs = 'branch' in filter ? all.filter((run) => run.head_repository?.id === project) : all;
  return runs
    .filter((run) => run === runs.find((newest) => newest.workflow_id === run.workflow_id))
    .map((run) => ({
      project,
      id: run.id,
      attempt: `${run.run_attempt}`,
      name: run.name || undefined,
      url: run.html_url,
      branch: run.head_branch,
      commit: run.head_sha,
      status: statusOf(run),
      createdAt: run.created_at,
    }));
}

export function statusOf({
  status,
  conclusion,
}: {
  status: string;
  conclusion: string | null;
}): Pipeline['status'] {
  if (status !== 'completed') return ['waiting', 'action_required'].includes(status) ? 'other' : 'running';
  if (conclusion === 'success') return 'passed';
  return FAILED.includes(conclusion ?? '') ? 'failed' : 'other';
}
