import { z } from 'zod';
import type { Ci, Pipeline, PipelineJob } from '../../core/capabilities/ci.ts';
import { t } from '../../core/i18n/index.ts';
import { hasStatus } from '../http/problems.ts';
import { readMergeRequest } from './merge-requests.ts';
import { CommitReply, PipelineReply, Text, type MergeRequestDetail } from './replies.ts';
import { PAGE_SIZE, type Session } from './session.ts';

/** A pipeline that was skipped or cancelled, or that waits for a person, says nothing either way. */
const STATUSES: Readonly<Record<string, Pipeline['status']>> = {
  success: 'passed',
  failed: 'failed',
  created: 'running',
  waiting_for_resource: 'running',
  preparing: 'running',
  pending: 'running',
  running: 'running',
};
/** How far to follow pipelines that start other pipelines. */
const DEEPEST = 3;

const JobReply = z.object({
  id: z.number(),
  name: z.string(),
  status: z.string(),
  allow_failure: z.boolean(),
  web_url: z.string(),
  failure_reason: Text,
  downstream_pipeline: z.object({ id: z.number(), project_id: z.number().optional() }).nullish(),
});
type JobReply = z.infer<typeof JobReply>;

export function ci(session: Session): Ci {
  return {
    async latest(project, of) {
      const pipeline = await ('branch' in of
        ? branchPipeline(session, project, of.branch)
        : headPipeline(session, await readMergeRequest(session, { project, change: of.change })));
      return pipeline ? [pipeline] : [];
    },
    failedJobs: ({ project, id }) => failedJobs(session, project, Number(id), DEEPEST),
    log: (job) => streamLog(session, job),
  };
}

/** After a push, GitLab goes on naming the old commit's pipeline until the new one has its own. */
export async function headPipeline(
  session: Session,
  request: MergeRequestDetail,
): Promise<Pipeline | undefined> {
  const { head_pipeline: reply, sha: head } = request;
  if (!reply || (reply.sha !== head && !(await isTrialMergeOf(session, reply, head)))) return undefined;
  return { ...toPipeline(reply), branch: request.source_branch, commit: head };
}

/** A merged-results pipeline runs on a commit that GitLab made from the head and the target. */
async function isTrialMergeOf({ api, read }: Session, reply: PipelineReply, head: string): Promise<boolean> {
  if (!/^refs\/merge-requests\/\d+\/(?:merge|train)$/.test(reply.ref)) return false;
  try {
    return (await read(CommitReply, api.Commits.show(reply.project_id, reply.sha))).parent_ids.includes(head);
  } catch (error) {
    if (hasStatus(error, 404)) return false;
    throw error;
  }
}

async function branchPipeline(
  { api, read }: Session,
  project: string,
  ref: string,
): Promise<Pipeline | undefined> {
  // Not `/pipelines/latest`, which answers 403 when there is none, as it does for a lack of rights.
  const call = api.Pipelines.all(project, {
    ref,
    orderBy: 'id',
    sort: 'desc',
    page: 1,
    perPage: 1,
  });
  const [newest] = await read(PipelineReply.array(), call);
  return newest && toPipeline(await read(PipelineReply, api.Pipelines.show(project, newest.id)));
}

function toPipeline(reply: PipelineReply): Pipeline {
  return {
    project: `${reply.project_id}`,
    id: `${reply.id}`,
    // A retried pipeline keeps its id, and finishes anew.
    attempt: reply.finished_at || reply.created_at,
    url: reply.web_url,
    branch: reply.ref,
    commit: reply.sha,
    status: STATUSES[reply.status] ?? 'other',
    createdAt: reply.created_at,
  };
}

async function failedJobs(
  session: Session,
  project: string,
  pipelineId: number,
  depth: number,
): Promise<PipelineJob[]> {
  const { api, read } = session;
  const failing = async (call: Promise<unknown>): Promise<JobReply[]> =>
    (await read(JobReply.array(), call))
      .filter((job) => job.status === 'failed' && !job.allow_failure)
      .toSorted((one, other) => one.id - other.id);
  const toJob = ({ id, name, web_url: url, failure_reason: reason }: JobReply): PipelineJob => ({
    project,
    id: `${id}`,
    name,
    url,
    reason: reason || undefined,
  });

  const jobs = (await failing(api.Jobs.all(project, { pipelineId, perPage: PAGE_SIZE }))).map(toJob);
  for (const bridge of await failing(api.Jobs.allPipelineBridges(project, pipelineId))) {
    const child = depth > 0 ? bridge.downstream_pipeline : undefined;
    const below = child
      ? await failedJobs(session, `${child.project_id ?? project}`, child.id, depth - 1).catch(noneIfHidden)
      : [];
    jobs.push(...(below.length > 0 ? below : [toJob(bridge)]));
  }
  return jobs;
}

function noneIfHidden(error: unknown): PipelineJob[] {
  if (hasStatus(error, 403, 404)) return [];
  throw error;
}

async function* streamLog({ transport, url }: Session, job: PipelineJob): AsyncIterable<Uint8Array> {
  const path = `projects/${encodeURIComponent(job.project)}/jobs/${encodeURIComponent(job.id)}/trace`;
  let isEmpty = true;
  for await (const chunk of transport.stream({ url: `${url}/api/v4/${path}`, download: true })) {
    isEmpty = false;
    yield chunk;
  }
  // GitLab answers 200 for a log that was erased.
  if (isEmpty) {
    throw transport.error({
      kind: 'not-found',
      message: t('GitLab has no log of the job {{name}}.', { name: job.name }),
    });
  }
}
