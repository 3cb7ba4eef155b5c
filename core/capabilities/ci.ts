/** One run of a project's CI: a GitLab pipeline, or a run of one Actions workflow. */
export interface Pipeline {
  readonly project: string;
  readonly id: string;
  /** Changes when the same pipeline is run again. */
  readonly attempt: string;
  /** The workflow's name, where a commit can have several. */
  readonly name?: string;
  readonly url?: string;
  readonly branch: string;
  readonly commit: string;
  /** `other` is cancelled, skipped or waiting for a person. */
  readonly status: 'passed' | 'failed' | 'running' | 'other';
  readonly createdAt: string;
}

export interface PipelineJob {
  readonly project: string;
  readonly id: string;
  readonly name: string;
  readonly url?: string;
  /** The service's own word on why it failed, such as a runner that was lost. */
  readonly reason?: string;
}

export interface Ci {
  /** How a branch, or a change's head commit, stands now: the newest pipeline of each workflow. */
  latest(project: string, of: { branch: string } | { change: string }): Promise<Pipeline[]>;
  /** Those that made it fail, so none that is allowed to. */
  failedJobs(pipeline: Pipeline): Promise<PipelineJob[]>;
  /** The raw log, which may be of any size and is never held whole. `not-found` once it has expired. */
  log(job: PipelineJob): AsyncIterable<Uint8Array>;
}
