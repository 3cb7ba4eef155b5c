import { json, type Reply } from '../loopback.ts';
import type { Routes } from '../routes.ts';
import { notFound, type ProjectCall } from './call.ts';
import type { Job, Pipeline } from './pipeline.ts';
import { page } from './views.ts';

const FINISHED = ['success', 'failed', 'canceled', 'skipped'];

export const pipelineRoutes: Routes<ProjectCall> = {
  'GET /pipelines': ({ project, url, params: { ref } }) => {
    const found = project.pipelines.filter((each) => !each.isChild && (!ref || each.ref === ref));
    return page(url, found, briefView);
  },
  'GET /pipelines/:id': onPipeline((_, pipeline) => json(200, pipelineView(pipeline))),
  'GET /pipelines/:id/jobs': onPipeline((call, { jobs }) =>
    listJobs(
      call,
      jobs.filter((job) => !job.downstream),
    ),
  ),
  'GET /pipelines/:id/bridges': onPipeline((call, { jobs }) =>
    listJobs(
      call,
      jobs.filter((job) => job.downstream),
    ),
  ),
  'GET /jobs/:id/trace': ({ project }, id) => {
    const job = project.pipelines.flatMap(({ jobs }) => jobs).find((each) => `${each.id}` === id);
    if (!job || job.downstream) return notFound('Job');
    const content = typeof job.log === 'function' ? { stream: job.log() } : { body: job.log };
    return { status: 200, headers: { 'content-type': 'text/plain' }, ...content };
  },
};

export function pipelineView(pipeline: Pipeline) {
  return {
    ...briefView(pipeline),
    finished_at: FINISHED.includes(pipeline.status) ? pipeline.updatedAt : null,
  };
}

function briefView({ id, project, commit, ref, status, url, createdAt, updatedAt }: Pipeline) {
  return {
    id,
    project_id: project.id,
    sha: commit,
    ref,
    status,
    web_url: url,
    created_at: createdAt,
    updated_at: updatedAt,
  };
}

function onPipeline(handle: (call: ProjectCall, pipeline: Pipeline) => Reply) {
  return (call: ProjectCall, id = ''): Reply => {
    const pipeline = call.project.pipelines.find((each) => `${each.id}` === id);
    return pipeline ? handle(call, pipeline) : notFound('Pipeline');
  };
}

function listJobs({ url, params }: ProjectCall, jobs: readonly Job[]): Reply {
  const shown = jobs.filter((job) => !job.retried || params.include_retried === 'true');
  return page(url, shown, (job) => ({
    id: job.id,
    name: job.name,
    status: job.status,
    allow_failure: job.allowFailure ?? false,
    failure_reason: job.status === 'failed' ? (job.reason ?? 'script_failure') : undefined,
    web_url: job.url,
    downstream_pipeline: job.downstream && briefView(job.downstream),
  }));
}
