import type { Reply } from '../loopback.ts';
import type { Project } from './project.ts';
import { tipOf } from './repository.ts';

export interface JobSeed {
  readonly name: string;
  /** `failed`, unless given. */
  readonly status?: string;
  readonly allowFailure?: boolean;
  readonly reason?: string;
  /** A function yields a log of any size, piece by piece. An erased log is empty. */
  readonly log?: string | (() => NonNullable<Reply['stream']>);
  /** Makes it a trigger job, which has no log of its own. */
  readonly downstream?: Pipeline;
}

export interface Job extends JobSeed {
  readonly id: number;
  readonly url: string;
  readonly status: string;
  log?: JobSeed['log'];
  retried: boolean;
}

export interface PipelineSeed {
  /** The default branch, unless given. */
  readonly ref?: string;
  /** The tip of `ref`, unless given. */
  readonly commit?: string;
  /** Follows from the jobs, unless given. */
  readonly status?: string;
  readonly jobs?: readonly JobSeed[];
  /** Started by another pipeline of the project, so in no list. */
  readonly isChild?: boolean;
}

export class Pipeline {
  status = 'created';
  updatedAt = '';
  readonly id: number;
  readonly project: Project;
  readonly ref: string;
  readonly commit: string;
  readonly isChild: boolean;
  readonly createdAt: string;
  /** Those of earlier tries too. */
  readonly jobs: Job[] = [];

  constructor(project: Project, seed: PipelineSeed) {
    this.project = project;
    this.id = project.site.nextId();
    this.ref = seed.ref ?? project.defaultBranch;
    this.commit = seed.commit ?? tipOf(project.folder, this.ref) ?? '';
    this.isChild = seed.isChild ?? false;
    this.createdAt = project.site.now();
    this.retry(seed);
    project.pipelines.push(this);
  }

  get url(): string {
    return `${this.project.url}/-/pipelines/${this.id}`;
  }

  /** Runs it again under the same id. Each job takes the place of the one with its name. */
  retry({ jobs = [], status }: Pick<PipelineSeed, 'jobs' | 'status'>): void {
    const { site, url } = this.project;
    for (const seed of jobs) {
      for (const earlier of this.jobs) earlier.retried ||= earlier.name === seed.name;
      const id = site.nextId();
      this.jobs.push({
        ...seed,
        id,
        url: `${url}/-/jobs/${id}`,
        status: seed.status ?? 'failed',
        retried: false,
      });
    }
    const failed = this.jobs.some((job) => job.status === 'failed' && !job.allowFailure && !job.retried);
    this.status = status ?? (failed ? 'failed' : 'success');
    this.updatedAt = site.now();
  }
}
