import { z } from 'zod';

/** Jira writes its offsets as +0100. */
const Time = z
  .string()
  .transform((text) => new Date(text.replace(/([+-]\d\d)(\d\d)$/, '$1:$2')))
  .pipe(z.date())
  .transform((date) => date.toISOString());

/** Absent for someone who wrote anonymously. */
const Person = z
  .object({
    accountId: z.string().optional(),
    displayName: z.string().default(''),
    accountType: z.string().optional(),
  })
  .nullish();

export const ProjectReply = z.object({ id: z.string().regex(/^\d+$/), key: z.string() });
export type ProjectReply = z.infer<typeof ProjectReply>;

const Fields = z.object({
  project: ProjectReply,
  summary: z.string(),
  description: z.unknown().optional(),
  reporter: Person,
  labels: z.array(z.string()).default([]),
  security: z.looseObject({}).nullish(),
  status: z.object({ statusCategory: z.object({ key: z.string() }) }),
  created: Time,
  updated: Time,
});

/** A search gives only ids unless it is asked for these. */
export const ISSUE_FIELDS = Object.keys(Fields.shape).join(',');

export const IssueReply = z.object({ key: z.string(), fields: Fields });
export type IssueReply = z.infer<typeof IssueReply>;

export const SearchReply = z.object({ issues: z.array(IssueReply), nextPageToken: z.string().nullish() });

export const AttachmentsReply = z.object({
  fields: z.object({ attachment: z.array(z.object({ id: z.string(), filename: z.string() })).default([]) }),
});

export const CommentReply = z.object({
  id: z.string(),
  author: Person,
  body: z.unknown().optional(),
  created: Time,
  visibility: z.object({ type: z.string(), value: z.string() }).nullish(),
  /** False for a service project's internal note. */
  jsdPublic: z.boolean().default(true),
  properties: z.array(z.object({ key: z.string(), value: z.unknown() })).default([]),
});
export type CommentReply = z.infer<typeof CommentReply>;

export const CommentsReply = z.object({
  comments: z.array(CommentReply),
  startAt: z.number(),
  total: z.number(),
});
