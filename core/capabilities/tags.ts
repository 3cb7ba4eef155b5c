import type { ChangeRequest } from './changes.ts';

export interface Tag {
  readonly name: string;
  readonly commit: string;
  readonly url?: string;
}

export interface Commit {
  readonly id: string;
  readonly message: string;
  readonly author: string;
  readonly url?: string;
}

export interface CommitRange {
  /** Oldest first. */
  readonly commits: readonly Commit[];
  /** The merged changes that brought those commits in. */
  readonly changes: readonly ChangeRequest[];
  /** There were more commits than the service, or Loop X, reads at once. */
  readonly isCut: boolean;
}

export interface Tags {
  /** All of a project's, in no promised order: services differ on what "newest" means. */
  list(project: string): Promise<Tag[]>;
  /** What the commit `to` has and the commit `from` lacks. With no `from`, its whole history. */
  between(project: string, from: string | undefined, to: string): Promise<CommitRange>;
}
