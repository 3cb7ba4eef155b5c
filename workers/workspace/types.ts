import type { GitRemote, RegistryCredential } from '../../core/capabilities/code.ts';
import type { ChangedFile, CheckResult, Evidence, Hold } from '../../core/evidence.ts';
import type { ProjectSettings } from '../../core/project-settings.ts';
import type { Confinement } from '../process/context.ts';

/** Which of Loop X's own clones: one for each project of each account. */
export interface RepositoryId {
  readonly account: string;
  readonly project: string;
}

/** Loop X's bare clone. No agent can reach it, so git runs on it unsandboxed. */
export interface Repository {
  readonly id: RepositoryId;
  readonly remote: GitRemote;
  /** With `target`, only that branch and Loop X's own. */
  fetch(target?: string): Promise<void>;
  /** The remote branch's commit at the last fetch. */
  head(branch: string): Promise<string | undefined>;
  /** Whether `ancestor` is in the history of `commit`. */
  contains(commit: string, ancestor: string): Promise<boolean>;
  files(commit: string): Promise<string[]>;
  readFile(commit: string, path: string): Promise<string | undefined>;
  draftMerge(ours: string, theirs: string): Promise<DraftMerge>;
  /** Fast-forward only and with no push options. A branch that moved on is a `conflict`. */
  push(branch: string, commit: string): Promise<void>;
  /** Asks the remote whether the branch holds this commit. */
  hasPushed(branch: string, commit: string): Promise<boolean>;
}

/** A merge as far as git can take it. Its commit holds the conflict markers, and is never pushed. */
export interface DraftMerge {
  readonly ours: string;
  readonly theirs: string;
  readonly commit: string;
  readonly conflicts: readonly string[];
}

export interface WorkspaceRequest {
  /** A `loop/…` branch. */
  readonly branch: string;
  /** The commit to start from. */
  readonly base: string;
  /** When `base` is a draft merge. The work then becomes a commit with the draft's two parents, in its place. */
  readonly merge?: Pick<DraftMerge, 'ours' | 'theirs'> | undefined;
  readonly settings: ProjectSettings;
  readonly registries: readonly RegistryCredential[];
  /** Files of the owner's that commands may read, although they are in the home folder. */
  readonly readable?: readonly string[];
  onCheck(on: 'base' | 'change' | 'without-fix', check: CheckResult): void;
}

/** The agent's work as one commit on the base, safe in the bare clone. */
export interface Candidate {
  readonly commit: string;
  readonly files: readonly ChangedFile[];
  readonly diff: string;
  readonly diffIsCut: boolean;
  /** What code found in the diff and the worktree that the owner must see first. */
  readonly holds: readonly Hold[];
}

/** One item's worktree. It is hostile from the moment an agent has been in it. */
export interface Workspace {
  /** Read it after `checkBase`: once it has been handed out, this worktree gets no registry token. */
  readonly confinement: Confinement;
  /** Private values in the copied files, and the registries' tokens. No text that goes out may hold one. */
  readonly secrets: readonly string[];
  /** Runs set-up, then the checks, on the base. It stops at the first that fails. */
  checkBase(): Promise<CheckResult[]>;
  /** Throws where commits must be signed and cannot be, so that no agent's work is spent on finding out. */
  proveSigning(author: { name: string; email: string }): Promise<void>;
  /**
   * Undefined when nothing changed. A later call gives a new commit on the same base. With `lent`, the files
   * are read from that checkout of the base, whose git its borrower was free to use.
   */
  commit(
    message: string,
    author: { name: string; email: string },
    lent?: string,
  ): Promise<Candidate | undefined>;
  /** Runs set-up and these commands on a clean checkout of exactly this commit, up to the first failure. */
  check(commit: string, commands: readonly string[]): Promise<CheckResult[]>;
  /** Runs the checks on a clean checkout of exactly this commit, then its tests without its fix. */
  verify(candidate: Candidate): Promise<Pick<Evidence, 'checks' | 'withoutFix'>>;
  /** Whether removing the worktree would lose work. It never throws: in doubt, the answer is yes. */
  hasUncommittedWork(): Promise<boolean>;
  /** Removes the worktree, or keeps it for the owner. The commits stay in the bare clone either way. */
  close(what: 'remove' | 'keep'): Promise<void>;
}
