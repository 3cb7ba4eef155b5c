import { z } from 'zod';

const Author = z.object({ id: z.number(), username: z.string() });
export const Text = z
  .string()
  .nullish()
  .transform((text) => text ?? '');
export const Time = z.iso.datetime({ offset: true }).transform((time) => new Date(time).toISOString());

export const UserReply = Author.extend({ name: z.string(), commit_email: Text, public_email: Text });
export type UserReply = z.infer<typeof UserReply>;

export const TokenReply = z.object({ scopes: z.array(z.string()), expires_at: Text });

export const ProjectReply = z.object({
  id: z.number(),
  path_with_namespace: z.string(),
  web_url: z.string(),
  default_branch: Text,
});
export type ProjectReply = z.infer<typeof ProjectReply>;

export const IssueReply = z.object({
  iid: z.number(),
  project_id: z.number(),
  title: z.string(),
  description: Text,
  state: z.string(),
  labels: z.array(z.string()),
  confidential: z.boolean(),
  author: Author,
  created_at: Time,
  updated_at: Time,
  user_notes_count: z.number().optional(),
  web_url: z.string(),
  references: z.object({ full: z.string() }),
});
export type IssueReply = z.infer<typeof IssueReply>;

export const NoteReply = z.object({
  id: z.number(),
  body: Text,
  author: Author,
  created_at: Time,
  system: z.boolean(),
  internal: z.boolean().nullish(),
  /** What `internal` was called before GitLab 15. */
  confidential: z.boolean().nullish(),
});
export type NoteReply = z.infer<typeof NoteReply>;

export const MergeRequestReply = z.object({
  id: z.number(),
  iid: z.number(),
  project_id: z.number(),
  source_project_id: z.number().nullish(),
  title: z.string(),
  description: Text,
  state: z.string(),
  draft: z.boolean().nullish(),
  source_branch: z.string(),
  target_branch: z.string(),
  sha: Text,
  merge_commit_sha: Text,
  squash_commit_sha: Text,
  reviewers: z.array(Author).nullish(),
  created_at: Time,
  updated_at: Time,
  author: Author.nullish(),
  web_url: z.string(),
  references: z.object({ full: z.string() }).optional(),
});
export type MergeRequestReply = z.infer<typeof MergeRequestReply>;

export const PipelineReply = z.object({
  id: z.number(),
  project_id: z.number(),
  sha: z.string(),
  ref: Text,
  status: z.string(),
  web_url: z.string(),
  created_at: Time,
  /** Not in lists. */
  finished_at: Text,
});
export type PipelineReply = z.infer<typeof PipelineReply>;

/** What only a single merge request has. */
export const MergeRequestDetail = MergeRequestReply.extend({
  has_conflicts: z.boolean().nullish(),
  merge_status: z.string().nullish(),
  head_pipeline: PipelineReply.nullish(),
  changes_count: Text,
  diff_refs: z.object({ base_sha: Text, start_sha: Text, head_sha: Text }).nullish(),
});
export type MergeRequestDetail = z.infer<typeof MergeRequestDetail>;

export const CommitReply = z.object({
  id: z.string(),
  parent_ids: z.array(z.string()),
  message: Text,
  author_name: Text,
  web_url: z.string().optional(),
});
