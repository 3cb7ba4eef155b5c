import { z } from 'zod';
import type { ChangeState } from './code.ts';

/** `change` is the number by which the project knows the merge or pull request. */
export const ChangeRef = z.object({ project: z.string(), change: z.string() });
export type ChangeRef = z.infer<typeof ChangeRef>;

/** A merge request or pull request, as a list gives it. */
export interface ChangeRequest extends ChangeRef {
  readonly reference: string;
  readonly url?: string;
  readonly title: string;
  readonly description: string;
  readonly author: string;
  readonly state: ChangeState['state'];
  readonly draft: boolean;
  readonly branch: string;
  readonly target: string;
  /** The commit at the tip of `branch`. */
  readonly head: string;
  /** `loopx` only when the signed-in person opened it, from a `loop/` branch of the same project. */
  readonly origin: 'person' | 'loopx';
  /** Those who have been asked for a review. */
  readonly reviewers: readonly string[];
  readonly createdAt: string;
  readonly updatedAt: string;
}

export interface Readiness extends Pick<ChangeState, 'hasConflicts' | 'checks'> {
  /** The service is still working out whether it merges, so for now `hasConflicts` is false. */
  readonly isMergeUnknown?: boolean;
}

/** The commits that a diff lies between. Review notes are pinned to them. */
export const DiffRange = z.strictObject({ base: z.string(), start: z.string(), head: z.string() });
export type DiffRange = z.infer<typeof DiffRange>;

export interface FileDiff {
  readonly path: string;
  /** The same as `path` unless the file was renamed. */
  readonly oldPath: string;
  readonly status: 'added' | 'modified' | 'deleted' | 'renamed';
  /** Unified hunks from the first `@@` on. Empty for a bare rename; absent when the service withholds them. */
  readonly patch?: string;
}

export interface ChangeDiff {
  readonly range: DiffRange;
  readonly files: readonly FileDiff[];
  /** The service, or Loop X's own limit, left files out. */
  readonly isCut: boolean;
}

/** A line of a diff. An added line has only `line`, a removed one only `oldLine`, and context has both. */
export const DiffPosition = z.strictObject({
  path: z.string(),
  oldPath: z.string(),
  line: z.int().positive().optional(),
  oldLine: z.int().positive().optional(),
});
export type DiffPosition = z.infer<typeof DiffPosition>;

export interface ThreadComment {
  readonly id: string;
  readonly author: string;
  /** What `canWrite` takes. */
  readonly authorId: string;
  readonly body: string;
  readonly createdAt: string;
  readonly url?: string;
  /** `loopx` is told by its marker, since it writes from the owner's own account. */
  readonly origin: 'person' | 'loopx' | 'bot';
  /** Visible to the project's members only. */
  readonly internal: boolean;
}

/** Published comments that answer one another, oldest first. The service's activity notes are left out. */
export interface Thread {
  /** What a `change.reply` effect is addressed to. */
  readonly id: string;
  readonly position?: DiffPosition;
  readonly resolved: boolean;
  readonly comments: readonly ThreadComment[];
}

/** A review note that only the signed-in person can see so far. */
export interface DraftNote {
  readonly id: string;
  readonly body: string;
  readonly position?: DiffPosition;
  readonly origin: 'person' | 'loopx';
}

export interface Changes {
  /** The signed-in person's open ones, in every project. */
  authored(): Promise<ChangeRequest[]>;
  /** Other people's open ones that await the signed-in person's review, in every project. */
  toReview(): Promise<ChangeRequest[]>;
  change(ref: ChangeRef): Promise<ChangeRequest & Readiness>;
  diff(ref: ChangeRef): Promise<ChangeDiff>;
  /** All of them, oldest first. */
  threads(ref: ChangeRef): Promise<Thread[]>;
  drafts(ref: ChangeRef): Promise<DraftNote[]>;
  /** Whether this person may push to the project. In doubt, they may not. */
  canWrite(project: string, authorId: string): Promise<boolean>;
  /** The change that an address names, or undefined when the address is not this account's. */
  locate(url: string): Promise<ChangeRef | undefined>;
}
