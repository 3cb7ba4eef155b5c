import { z } from 'zod';
import { IssueLabel, LoopBranch } from '../../core/effects.ts';
import { field, WebAddress } from '../../core/fields.ts';
import { phrase } from '../../core/i18n/index.ts';
import type { ConnectorManifest, Route } from '../../core/manifests.ts';
import { Certificate, Token } from '../../core/secret-fields.ts';

export const GitLabSettings = z.strictObject({
  url: field(WebAddress.transform((url) => url.replace(/\/api\/v4$/, '')).default('https://gitlab.com'), {
    kind: 'url',
    label: phrase('GitLab address'),
    help: phrase('The address of GitLab’s front page, not of a project.'),
    example: 'https://gitlab.example.com',
  }),
  certificate: field(Certificate.default(''), {
    kind: 'long-text',
    label: phrase('Private certificate authority'),
    help: phrase('Only if this Mac does not trust your GitLab yet. Paste the authority’s PEM certificate.'),
    advanced: true,
  }),
});
export type GitLabSettings = z.infer<typeof GitLabSettings>;

/** GitLab runs a line such as `/close` with the token's rights, so no body may carry one. */
export const WithoutQuickActions = z
  .string()
  .refine((text) => !/^\/[a-z][\w-]*(?=\s|$)/im.test(text.replaceAll('\r', '').trimStart()));

const LineNumber = z.string().regex(/^\d+$/).optional();
const Position = z.strictObject({
  position_type: z.literal('text'),
  base_sha: z.string(),
  start_sha: z.string(),
  head_sha: z.string(),
  new_path: z.string(),
  old_path: z.string(),
  new_line: LineNumber,
  old_line: LineNumber,
});

const read = (path: string): Route => ({ method: 'GET', path: `/api/v4${path}`, access: 'read' });

export const gitlab: ConnectorManifest<typeof GitLabSettings> = {
  type: 'gitlab',
  name: phrase('GitLab'),
  summary: phrase('Issues, merge requests and pipelines on GitLab.com or your own GitLab.'),
  capabilities: ['issues', 'code', 'changes', 'ci', 'tags', 'todos'],
  settings: GitLabSettings,
  secret: { label: phrase('Personal access token'), schema: Token },
  guide: [
    phrase('In GitLab, select your avatar, then Edit profile, then Access tokens.'),
    phrase('Add a token with the api scope. GitLab has no narrower scope that can comment.'),
    phrase('Copy the token and paste it here. Loop X cannot merge, approve, close or delete with it.'),
  ],
  effects: ['issue.comment', 'issue.label', 'branch.push', 'change.open', 'change.reply', 'review.draft'],
  routes: [
    read('/user'),
    read('/personal_access_tokens/self'),
    read('/issues'),
    read('/merge_requests'),
    read('/todos'),
    read('/projects'),
    read('/projects/:project'),
    read('/projects/:project/issues'),
    read('/projects/:project/issues/:issue'),
    read('/projects/:project/issues/:issue/notes'),
    read('/projects/:project/issues/:issue/closed_by'),
    read('/projects/:project/issues/:issue/related_merge_requests'),
    read('/projects/:project/merge_requests'),
    read('/projects/:project/merge_requests/:change'),
    read('/projects/:project/merge_requests/:change/diffs'),
    read('/projects/:project/merge_requests/:change/discussions'),
    read('/projects/:project/merge_requests/:change/draft_notes'),
    read('/projects/:project/merge_requests/:change/reviewers'),
    read('/projects/:project/members/all/:user'),
    read('/projects/:project/pipelines'),
    read('/projects/:project/pipelines/:pipeline'),
    read('/projects/:project/pipelines/:pipeline/jobs'),
    read('/projects/:project/pipelines/:pipeline/bridges'),
    read('/projects/:project/jobs/:job/trace'),
    read('/projects/:project/repository/tags'),
    read('/projects/:project/repository/commits'),
    read('/projects/:project/repository/commits/:commit'),
    read('/projects/:project/repository/commits/:commit/merge_requests'),
    read('/projects/:project/uploads/:secret/:file'),
    {
      method: 'POST',
      path: '/api/v4/projects/:project/issues/:issue/notes',
      access: 'issue.comment',
      body: z.strictObject({ body: WithoutQuickActions, internal: z.boolean() }),
    },
    {
      method: 'PUT',
      path: '/api/v4/projects/:project/issues/:issue',
      access: 'issue.label',
      body: z.strictObject({ add_labels: IssueLabel }),
    },
    {
      method: 'POST',
      path: '/api/v4/projects/:project/merge_requests',
      access: 'change.open',
      body: z.strictObject({
        source_branch: LoopBranch,
        target_branch: z.string(),
        title: z.string(),
        description: WithoutQuickActions,
      }),
    },
    {
      method: 'POST',
      path: '/api/v4/projects/:project/merge_requests/:change/discussions/:thread/notes',
      access: 'change.reply',
      body: z.strictObject({ body: WithoutQuickActions }),
    },
    {
      method: 'POST',
      path: '/api/v4/projects/:project/merge_requests/:change/draft_notes',
      access: 'review.draft',
      // A draft's quick actions run when the owner publishes it, as would a `resolve_discussion` field.
      body: z.strictObject({ note: WithoutQuickActions, position: Position.optional() }),
    },
  ],
};
