import type { IssueRef } from './issues.ts';

/** How git reaches a project. Credentials travel in the environment, never in the address. */
export interface GitRemote {
  /** An http(s) address or an absolute path. */
  readonly url: string;
  readonly credentials?: { readonly username: string; readonly password: string };
  /** PEM text of a private authority to trust beside the system's. */
  readonly certificate?: string;
  readonly proxy?: string;
}

/** A merge request, a pull request or, in a local repository, a branch. */
export interface Change {
  readonly reference: string;
  readonly url?: string;
  readonly branch: string;
  readonly state: 'open' | 'merged' | 'closed';
  readonly origin: 'person' | 'loopx';
}

/** How a change stands now. */
export interface ChangeState extends Pick<Change, 'reference' | 'url' | 'state'> {
  readonly title: string;
  readonly description: string;
  readonly draft: boolean;
  readonly hasConflicts: boolean;
  readonly checks?: 'passed' | 'failed' | 'running';
}

export interface CodeHost {
  remote(project: string): Promise<GitRemote>;
  /** The changes that set out to resolve this issue. */
  changesFor(ref: IssueRef): Promise<Change[]>;
  /** The open changes whose title cites an issue that is kept elsewhere, such as `ENG-7`. */
  readonly changesCiting?: (project: string, reference: string) => Promise<Change[]>;
  /** The newest change from this branch, in any state. */
  changeFrom(project: string, branch: string): Promise<Change | undefined>;
  /** The change that an address names, if it is this account's. Absent where changes have no address. */
  readonly changeAt?: (url: string) => Promise<ChangeState | undefined>;
  /** Who commits when the project names no author. */
  author(): Promise<{ name: string; email: string }>;
}

/** A private package registry. Its token reaches a project's set-up command and nothing else. */
export interface RegistryCredential {
  readonly url: string;
  readonly variable: string;
  readonly token: string;
}
