import { z } from 'zod';

export const Project = z.object({
  /** Survives a rename, so writes are addressed to it. */
  id: z.string(),
  /** What people call it, such as `group/app`. */
  path: z.string(),
  url: z.string().optional(),
  defaultBranch: z.string().optional(),
});
export type Project = z.infer<typeof Project>;

export const IssueRef = z.object({ project: z.string(), issue: z.string() });
export type IssueRef = z.infer<typeof IssueRef>;

export interface Issue extends IssueRef {
  /** How people cite it, such as `group/app#7`. Safe to show even when the issue is confidential. */
  readonly reference: string;
  readonly title: string;
  readonly body: string;
  readonly author: string;
  readonly url?: string;
  readonly labels: readonly string[];
  readonly confidential: boolean;
  readonly open: boolean;
  readonly createdAt: string;
  readonly updatedAt: string;
  /** Changes whenever anything on the issue does, so an unchanged one needs no second look. */
  readonly version: string;
}

/** Something that was written on an issue. The service's own activity notes are left out. */
export interface IssueComment {
  readonly id: string;
  readonly author: string;
  readonly body: string;
  readonly createdAt: string;
  /** `loopx` is told by its marker, since it writes from the owner's own account. */
  readonly origin: 'person' | 'loopx' | 'bot';
  /** Visible to the project's members only. */
  readonly internal: boolean;
}

export interface Image {
  readonly name: string;
  readonly mediaType: 'image/png' | 'image/jpeg' | 'image/gif' | 'image/webp';
  readonly bytes: Uint8Array;
}

export interface IssueTracker {
  projects(search?: string): Promise<Project[]>;
  /** By id, path or web address. */
  project(name: string): Promise<Project>;
  /** Every open issue of the project that is assigned to the signed-in person, oldest first. */
  assigned(project: Project): Promise<Issue[]>;
  /** The same, in every project. */
  allAssigned(): Promise<Issue[]>;
  issue(ref: IssueRef): Promise<Issue>;
  /** All of them, oldest first. */
  comments(ref: IssueRef): Promise<IssueComment[]>;
  /** Images that the texts attach. Only the service's own uploads are fetched; the rest are named. */
  images(ref: IssueRef, texts: readonly string[]): Promise<{ images: Image[]; skipped: string[] }>;
  /** The issue that an address names, or undefined when the address is not this account's. */
  locate(url: string): Promise<IssueRef | undefined>;
}
