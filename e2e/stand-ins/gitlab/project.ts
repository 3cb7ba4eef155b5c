import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { Issue, type IssueSeed } from './issue.ts';
import { MergeRequest, type MergeRequestSeed } from './merge-request.ts';
import { Pipeline, type PipelineSeed } from './pipeline.ts';
import { changeBranch, git, readPushes, writeContents, type Contents, type Push } from './repository.ts';
import { OWNER, type Site } from './site.ts';
import { issuesClosedBy } from './text.ts';

const ACCESS_LEVELS = { guest: 10, reporter: 20, developer: 30, maintainer: 40 };

export class Project {
  path: string;
  /** Anyone else gets 404, as for any private project. */
  members = [OWNER];
  archived = false;
  /** Past these, a merge request's diff is cut. */
  diffLimits = { files: 1000, patchBytes: 200 * 1024 };
  readonly id: number;
  readonly site: Site;
  readonly defaultBranch: string;
  /** The bare repository. */
  readonly folder: string;
  readonly formerPaths: string[] = [];
  readonly issues: Issue[] = [];
  readonly mergeRequests: MergeRequest[] = [];
  readonly pipelines: Pipeline[] = [];
  readonly uploads = new Map<string, Uint8Array>();
  readonly #accessLevels = new Map<string, number>();

  constructor(site: Site, path: string, defaultBranch: string) {
    this.site = site;
    this.id = site.nextId();
    this.path = path;
    this.defaultBranch = defaultBranch;
    this.folder = join(site.folder, `${this.id}.git`);
  }

  get url(): string {
    return `${this.site.url}/${this.path}`;
  }

  addMember(name: string, role: keyof typeof ACCESS_LEVELS = 'developer'): void {
    if (!this.members.includes(name)) this.members.push(name);
    this.#accessLevels.set(name, ACCESS_LEVELS[role]);
  }

  accessLevel(name: string): number {
    return this.#accessLevels.get(name) ?? ACCESS_LEVELS.maintainer;
  }

  /** Written by `reporter` and assigned to `owner`, unless the seed says otherwise. */
  addIssue(seed: IssueSeed): Issue {
    const issue = new Issue(this, seed);
    this.issues.push(issue);
    return issue;
  }

  /** Returns the path that Markdown cites, as in `![shot](PATH)`. */
  upload(name: string, bytes: Uint8Array): string {
    const path = `/uploads/${randomBytes(16).toString('hex')}/${name}`;
    this.uploads.set(path, bytes);
    return path;
  }

  move(path: string): void {
    this.formerPaths.push(this.path);
    this.path = path;
  }

  /** Commits as a person, to a new or an existing branch. Returns the commit's id. */
  push(change: Contents & { branch?: string; message?: string; as?: string }): Promise<string> {
    return changeBranch(this.folder, change.branch ?? this.defaultBranch, async (clone) => {
      await writeContents(clone, change);
      await git(clone, ['add', '--all']);
      await git(clone, ['commit', '--allow-empty', '-m', change.message ?? 'Update files'], change.as);
    });
  }

  /** Runs git in the bare repository, as in `git('show', 'main:README.md')`. */
  git(...args: string[]): Promise<string> {
    return git(this.folder, args);
  }

  async branches(): Promise<string[]> {
    return (await this.git('branch', '--format=%(refname:short)')).split('\n').filter(Boolean);
  }

  /** What was pushed over HTTP, oldest first. */
  pushes(): Promise<Push[]> {
    return readPushes(this.folder);
  }

  openMergeRequest(seed: MergeRequestSeed): MergeRequest {
    const request = new MergeRequest(this, seed);
    this.mergeRequests.push(request);
    return request;
  }

  /** As in `runPipeline({ jobs: [{ name: 'test', log: 'Error' }] })`, which fails on the default branch. */
  runPipeline(seed: PipelineSeed = {}): Pipeline {
    return new Pipeline(this, seed);
  }

  /** With a message, the tag is an annotated one. */
  async tag(name: string, { at = this.defaultBranch, message = '' } = {}): Promise<void> {
    await this.git('tag', ...(message ? ['--message', message] : []), name, at);
  }

  /** Merges for real. `closeIssues: false` is a project that has turned automatic closing off. */
  async merge(
    request: MergeRequest,
    { squash = false, closeIssues = true, deleteBranch = false } = {},
  ): Promise<void> {
    const { sourceBranch, targetBranch, title, description } = request;
    const messages = await this.git('log', '--format=%B', `${targetBranch}..${sourceBranch}`);
    const onto = await this.git('rev-parse', targetBranch);
    const commit = await changeBranch(this.folder, targetBranch, async (clone) => {
      await git(clone, ['merge', squash ? '--squash' : '--no-ff', '--no-commit', `origin/${sourceBranch}`]);
      await git(clone, ['commit', '--allow-empty', '-m', title]);
    });
    request.updatedAt = this.site.now();
    request.merged = { onto, commit, squash };
    request.state = 'merged';
    if (deleteBranch) await this.git('branch', '-D', sourceBranch);
    if (!closeIssues || targetBranch !== this.defaultBranch) return;
    for (const issue of issuesClosedBy(this, [title, description, messages].join('\n'))) {
      issue.edit({ state: 'closed' });
    }
  }
}
