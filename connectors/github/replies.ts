import { z } from 'zod';

const Text = z
  .string()
  .nullish()
  .transform((text) => text ?? '');
const Time = z.iso.datetime({ offset: true }).transform((time) => new Date(time).toISOString());
/** GitHub promises only that an id fits in 64 bits. */
const Id = z.union([z.number(), z.bigint()]).transform(String);

/** A deleted account is null, and the site calls it `ghost`. */
export const Person = z
  .object({ id: Id, login: z.string(), type: z.string().optional() })
  .nullish()
  .transform((person) => person ?? { id: '', login: 'ghost', type: 'User' });
export type Person = z.infer<typeof Person>;

export const UserReply = z.object({ id: Id, login: z.string(), name: Text, email: Text });
export type UserReply = z.infer<typeof UserReply>;

export const RepositoryReply = z.object({
  id: Id,
  full_name: z.string().regex(/^[\w.-]+\/[\w.-]+$/),
  html_url: z.string(),
  default_branch: Text,
  archived: z.boolean().optional(),
});
export type RepositoryReply = z.infer<typeof RepositoryReply>;

export const Label = z.union([z.string(), z.object({ name: Text }).transform(({ name }) => name)]);

export const IssueReply = z.object({
  number: z.number(),
  title: z.string(),
  body: Text,
  state: z.string(),
  labels: Label.array(),
  user: Person,
  assignees: Person.array().nullish(),
  comments: z.number(),
  created_at: Time,
  updated_at: Time,
  html_url: z.string(),
  /** Set on the pull requests that every list of issues holds too. */
  pull_request: z.unknown().optional(),
});
export type IssueReply = z.infer<typeof IssueReply>;

export const CommentReply = z.object({
  id: Id,
  body: Text,
  user: Person,
  created_at: Time,
  html_url: z.string(),
});
export type CommentReply = z.infer<typeof CommentReply>;

export const LineCommentReply = CommentReply.extend({
  node_id: Text,
  pull_request_review_id: Id.nullish(),
  in_reply_to_id: Id.nullish(),
  path: z.string(),
  diff_hunk: Text,
  side: z.string().nullish(),
  line: z.number().nullish(),
});
export type LineCommentReply = z.infer<typeof LineCommentReply>;

export const ReviewReply = z.object({
  id: Id,
  body: Text,
  user: Person,
  state: z.string(),
  commit_id: Text,
  submitted_at: Time.nullish(),
  html_url: z.string(),
});
export type ReviewReply = z.infer<typeof ReviewReply>;

/** `repo` is null once a fork has been deleted. */
const Tip = z.object({ ref: z.string(), sha: z.string(), repo: z.object({ id: Id }).nullish() });

export const PullReply = z.object({
  number: z.number(),
  title: z.string(),
  body: Text,
  state: z.string(),
  draft: z.boolean().optional(),
  user: Person,
  head: Tip,
  base: Tip,
  requested_reviewers: Person.array().nullish(),
  merged_at: Time.nullish(),
  merge_commit_sha: Text,
  created_at: Time,
  updated_at: Time,
  html_url: z.string(),
  /** These two are absent from lists, and `mergeable` is null until GitHub has worked it out. */
  mergeable: z.boolean().nullish(),
  changed_files: z.number().optional(),
});
export type PullReply = z.infer<typeof PullReply>;

export const FileReply = z.object({
  filename: z.string(),
  previous_filename: z.string().optional(),
  status: z.string(),
  changes: z.number(),
  patch: z.string().optional(),
});
export type FileReply = z.infer<typeof FileReply>;

export const RunReply = z.object({
  id: Id,
  workflow_id: Id,
  run_attempt: z.number().default(1),
  name: Text,
  head_branch: Text,
  head_sha: z.string(),
  head_repository: z.object({ id: Id }).nullish(),
  status: Text,
  conclusion: Text,
  created_at: Time,
  html_url: z.string(),
});
export type RunReply = z.infer<typeof RunReply>;

export const JobReply = z.object({
  id: Id,
  name: z.string(),
  conclusion: Text,
  html_url: Text,
  steps: z.array(z.object({ name: z.string(), conclusion: Text })).default([]),
});

const Signature = z.object({ name: Text, date: Time.optional() }).nullable();

export const CommitReply = z.object({
  sha: z.string(),
  html_url: z.string(),
  commit: z.object({ message: z.string(), author: Signature, committer: Signature }),
});
export type CommitReply = z.infer<typeof CommitReply>;

export const NotificationReply = z.object({
  id: z.string(),
  reason: z.string(),
  updated_at: Time,
  subject: z.object({ title: z.string(), url: Text }),
  repository: RepositoryReply,
});
export type NotificationReply = z.infer<typeof NotificationReply>;
