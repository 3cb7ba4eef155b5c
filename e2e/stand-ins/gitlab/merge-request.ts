import { hash } from 'node:crypto';
import type { DiffPosition } from '../../../core/capabilities/changes.ts';
import type { Note } from './issue.ts';
import { Pipeline, type PipelineSeed } from './pipeline.ts';
import type { Project } from './project.ts';
import { tipOf } from './repository.ts';
import { OWNER } from './site.ts';

/** `oldPath` is the same as `path` unless given. */
type Place = Omit<DiffPosition, 'oldPath'> & { oldPath?: string };

export interface Discussion {
  readonly id: string;
  readonly position?: Place;
  readonly notes: Note[];
  resolved: boolean;
  reply(author: string, body: string, options?: { system?: boolean }): Note;
}

export interface Draft {
  readonly id: number;
  readonly author: string;
  readonly position?: Place;
  body: string;
}

export type MergeRequestSeed = Pick<MergeRequest, 'sourceBranch' | 'title'> &
  Partial<
    Pick<
      MergeRequest,
      'description' | 'author' | 'targetBranch' | 'sourceProjectId' | 'reviewers' | 'createdAt' | 'updatedAt'
    >
  >;

export class MergeRequest {
  title = '';
  description = '';
  author = 'teammate';
  sourceBranch = '';
  targetBranch: string;
  /** Set when the branch is in a fork. */
  sourceProjectId?: number;
  state: 'opened' | 'merged' | 'closed' = 'opened';
  approved = false;
  reviewers: string[] = [];
  /** The reviewers who have had their say. */
  reviewedBy: string[] = [];
  /** Git decides, unless this is set. */
  hasConflicts?: boolean;
  /** GitLab works out in the background whether it can be merged, and reports no conflict until then. */
  isBeingChecked = false;
  createdAt: string;
  /** Once merged: where the target stood before, and the commit that the merge made. */
  merged?: { readonly onto: string; readonly commit: string; readonly squash: boolean };
  drafts: Draft[] = [];
  readonly discussions: Discussion[] = [];
  readonly id: number;
  readonly iid: number;
  readonly project: Project;
  #head: string | undefined;
  #updatedAt: string;

  constructor(project: Project, { updatedAt, ...seed }: MergeRequestSeed) {
    this.project = project;
    this.id = project.site.nextId();
    this.iid = project.mergeRequests.length + 1;
    this.targetBranch = project.defaultBranch;
    this.createdAt = project.site.now();
    Object.assign(this, Object.fromEntries(Object.entries(seed).filter(([, value]) => value !== undefined)));
    this.#head = tipOf(project.folder, this.sourceBranch);
    this.#updatedAt = updatedAt ?? this.createdAt;
  }

  get url(): string {
    return `${this.project.url}/-/merge_requests/${this.iid}`;
  }

  get head(): string | undefined {
    this.followBranch();
    return this.#head;
  }

  /** Moves with each push and comment. Set it to make the request look idle. */
  get updatedAt(): string {
    this.followBranch();
    return this.#updatedAt;
  }

  set updatedAt(time: string) {
    this.followBranch();
    this.#updatedAt = time;
  }

  /** The newest of its branch, even if that ran for an earlier commit. */
  get headPipeline(): Pipeline | undefined {
    const own = (ref: string) =>
      ref === this.sourceBranch || ref.startsWith(`refs/merge-requests/${this.iid}/`);
    return this.project.pipelines.findLast(({ ref, isChild }) => !isChild && own(ref));
  }

  /** The status of its newest pipeline. Setting it runs a new one. */
  get pipeline(): string | undefined {
    return this.headPipeline?.status;
  }

  set pipeline(status: string | undefined) {
    this.runPipeline({ status });
  }

  /** What people and Loop X have published, oldest first. */
  get comments(): Note[] {
    const notes = this.discussions.flatMap((discussion) => discussion.notes);
    return notes.filter((note) => !note.system).toSorted((one, other) => one.id - other.id);
  }

  /** Catches up with pushes, for as long as it is open. */
  followBranch(): void {
    const tip = this.state === 'opened' && tipOf(this.project.folder, this.sourceBranch);
    if (!tip || tip === this.#head) return;
    this.#head = tip;
    this.#updatedAt = this.project.site.now();
  }

  /** For its head commit. */
  runPipeline(seed: PipelineSeed = {}): Pipeline {
    return new Pipeline(this.project, {
      ref: `refs/merge-requests/${this.iid}/head`,
      commit: this.head,
      ...seed,
    });
  }

  /** Starts a thread. */
  comment(
    author: string,
    body: string,
    { position, internal = false, system }: { position?: Place; internal?: boolean; system?: boolean } = {},
  ): Discussion {
    const { site } = this.project;
    const discussion: Discussion = {
      id: hash('sha1', `${site.nextId()}`),
      position,
      notes: [],
      resolved: false,
      reply: (by, text, options) => {
        const note = {
          id: site.nextId(),
          author: by,
          body: text,
          internal,
          system: options?.system ?? false,
          createdAt: site.now(),
        };
        discussion.notes.push(note);
        this.updatedAt = note.createdAt;
        return note;
      },
    };
    discussion.reply(author, body, { system });
    this.discussions.push(discussion);
    return discussion;
  }

  /** A note that only its author sees. */
  addDraft(body: string, { position, author = OWNER }: { position?: Place; author?: string } = {}): Draft {
    const draft = { id: this.project.site.nextId(), author, body, position };
    this.drafts.push(draft);
    return draft;
  }

  /** Submits a person's review, which publishes all of their drafts. */
  publishDrafts(author = OWNER): void {
    const own = this.drafts.filter((draft) => draft.author === author);
    this.drafts = this.drafts.filter((draft) => draft.author !== author);
    for (const { body, position } of own) this.comment(author, body, { position });
    this.reviewedBy.push(author);
  }
}
