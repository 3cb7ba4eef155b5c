import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { changeBranch, git, tipOf, writeContents, type Contents } from '../gitlab/repository.ts';
import type { Reply } from '../loopback.ts';
import { Issue, type IssueSeed } from './issue.ts';
import { Pull, type PullSeed } from './pull.ts';
import { OWNER, type Notification, type Site } from './site.ts';

type Conclusion = 'success' | 'failure' | 'cancelled' | 'skipped' | 'timed_out';

export interface Job {
  readonly id: number;
  readonly name: string;
  readonly conclusion: Conclusion;
  /** A function makes it piece by piece. Without one, the log has expired. */
  log?: string | (() => NonNullable<Reply['stream']>);
}

export interface Run {
  readonly id: number;
  readonly workflow: string;
  readonly branch: string;
  readonly commit: string;
  readonly createdAt: string;
  readonly forkId?: number;
  /** Of each attempt. */
  readonly jobs: Job[][];
  /** Absent while it runs. */
  conclusion?: Conclusion;
}

type RunSeed = Partial<Pick<Run, 'workflow' | 'branch' | 'commit' | 'conclusion' | 'forkId'>> & {
  readonly jobs?: readonly Omit<Job, 'id'>[];
};

export class Repository {
  path: string;
  archived = false;
  /** The most files that a pull request lists. */
  fileLimit = 3000;
  /** Anyone else gets 404, as for any private repository. */
  readonly roles: Record<string, 'admin' | 'maintain' | 'write' | 'triage' | 'read'> = { [OWNER]: 'write' };
  readonly id: number;
  readonly site: Site;
  /** The bare repository. */
  readonly folder: string;
  readonly formerPaths: string[] = [];
  /** Pull requests too. */
  readonly issues: Issue[] = [];
  readonly runs: Run[] = [];
  /** What other CI services said, by commit. */
  readonly statuses = new Map<string, 'success' | 'pending' | 'failure'>();
  readonly checks = new Map<string, Conclusion>();

  constructor(site: Site, path: string) {
    this.site = site;
    this.id = site.nextId();
    this.path = path;
    this.folder = join(site.folder, `${this.id}.git`);
  }

  get url(): string {
    return `${this.site.url}/${this.path}`;
  }

  get pulls(): Pull[] {
    return this.issues.filter((issue) => issue instanceof Pull);
  }

  /** Written by `reporter` and assigned to `owner`, unless the seed says otherwise. */
  addIssue(seed: IssueSeed): Issue {
    return Object.assign(new Issue(this), seed);
  }

  openPull(seed: PullSeed): Pull {
    return Object.assign(new Pull(this), seed);
  }

  addRun({ workflow = 'CI', branch = 'main', jobs = [], ...seed }: RunSeed): Run {
    const run = {
      commit: tipOf(this.folder, branch) ?? '',
      ...seed,
      id: this.site.nextId(),
      workflow,
      branch,
      createdAt: this.site.now(),
      jobs: [],
    };
    this.runs.push(run);
    return this.attempt(run, { jobs, conclusion: seed.conclusion });
  }

  /** Runs it, or runs it again. */
  attempt(run: Run, { jobs = [], conclusion }: RunSeed): Run {
    run.jobs.push(jobs.map((job) => ({ ...job, id: this.site.nextId() })));
    return Object.assign(run, { conclusion });
  }

  notify(seed: Pick<Notification, 'reason' | 'title' | 'subject'> & Partial<Notification>): void {
    const { site } = this;
    site.notifications.push({
      repository: this,
      id: site.nextId(),
      updatedAt: site.now(),
      unread: true,
      ...seed,
    });
  }

  /** Returns the address that Markdown cites, which serves nothing without a browser's session. */
  attach(bytes: Uint8Array): string {
    const id = randomUUID();
    this.site.files.set(`/storage/user/1/files/${id}`, () => ({ status: 200, body: bytes }));
    return `${this.site.url}/user-attachments/assets/${id}`;
  }

  move(path: string): void {
    this.formerPaths.push(this.path);
    this.path = path;
  }

  /** Commits as a person, to a new or an existing branch. Returns the commit's id. */
  push({
    branch = 'main',
    message = 'Update files',
    ...contents
  }: Contents & { branch?: string; message?: string }) {
    return changeBranch(this.folder, branch, async (clone) => {
      await writeContents(clone, contents);
      await git(clone, ['add', '--all']);
      await git(clone, ['commit', '--allow-empty', '-m', message]);
    });
  }

  /** Runs git in the bare repository, as in `git('tag', 'v1', 'main')`. */
  git(...args: string[]): Promise<string> {
    return git(this.folder, args);
  }
}
