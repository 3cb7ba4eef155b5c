import { z } from 'zod';
import { CommitId, IssueLabel, LoopBranch } from '../../core/effects.ts';
import { field, WebAddress } from '../../core/fields.ts';
import { phrase } from '../../core/i18n/index.ts';
import type { ConnectorManifest, Route } from '../../core/manifests.ts';
import { Certificate, Token } from '../../core/secret-fields.ts';

export const GitHubSettings = z.strictObject({
  url: field(WebAddress.default('https://github.com'), {
    kind: 'url',
    label: phrase('GitHub address'),
    help: phrase('Change it only for GitHub Enterprise: the address of its front page.'),
    example: 'https://github.example.com',
  }),
  teamReviews: field(z.boolean().default(false), {
    kind: 'switch',
    label: phrase('Count reviews asked of my teams'),
    help: phrase('Otherwise a pull request awaits your review only if you were asked by name.'),
    advanced: true,
  }),
  certificate: field(Certificate.default(''), {
    kind: 'long-text',
    label: phrase('Private certificate authority'),
    help: phrase('Only if this Mac does not trust your GitHub yet. Paste the authority’s PEM certificate.'),
    advanced: true,
  }),
});
export type GitHubSettings = z.infer<typeof GitHubSettings>;

const listQuery = (parent: string, list: string, node: string): string =>
  `query($owner: String!, $repo: String!, $number: Int!, $after: String) {
    repository(owner: $owner, name: $repo) {
      parent: ${parent}(number: $number) {
        list: ${list} { nodes { ${node} } pageInfo { hasNextPage endCursor } }
      }
    }
  }`;

/** What the REST API cannot tell. No other GraphQL text may be sent, so no mutation can. */
export const QUERIES = {
  threads: listQuery(
    'pullRequest',
    'reviewThreads(first: 100, after: $after)',
    'isResolved comments(first: 1) { nodes { id } }',
  ),
  linkedPulls: listQuery(
    'issue',
    'closedByPullRequestsReferences(first: 100, after: $after, includeClosedPrs: true)',
    'number repository { nameWithOwner }',
  ),
};

const REPOSITORY = '/repos/:owner/:repo';
const Comment = z.strictObject({ body: z.string() });
const read = (path: string): Route => ({ method: 'GET', path, access: 'read' });
const write = (access: Route['access'], path: string, body: z.ZodType): Route => ({
  method: 'POST',
  path: REPOSITORY + path,
  access,
  body,
});

export const github: ConnectorManifest<typeof GitHubSettings> = {
  type: 'github',
  name: phrase('GitHub'),
  summary: phrase('Issues, pull requests and Actions on GitHub.com or GitHub Enterprise.'),
  capabilities: ['issues', 'code', 'changes', 'ci', 'tags', 'todos'],
  settings: GitHubSettings,
  secret: { label: phrase('Personal access token'), schema: Token },
  guide: [
    phrase('In GitHub, open Settings, then Developer settings, then Personal access tokens.'),
    phrase(
      'Give a fine-grained token read and write access to Contents, Issues and Pull requests, and read access to Actions and Commit statuses. A classic token needs the repo scope.',
    ),
    phrase('If your organisation uses single sign-on, select Configure SSO beside a classic token.'),
    phrase('Copy the token and paste it here. Loop X cannot merge, approve, close or delete with it.'),
  ],
  effects: ['issue.comment', 'issue.label', 'branch.push', 'change.open', 'change.reply', 'review.draft'],
  routes: [
    ...['/user', '/user/repos', '/issues', '/notifications', '/search/issues', '/repositories/:id'].map(read),
    ...[
      '',
      '/issues',
      '/issues/:issue',
      '/issues/:issue/comments',
      '/issues/:issue/timeline',
      '/pulls',
      '/pulls/:pull',
      '/pulls/:pull/files',
      '/pulls/:pull/comments',
      '/pulls/:pull/reviews',
      '/pulls/:pull/reviews/:review/comments',
      '/collaborators/:user/permission',
      '/commits',
      '/commits/:commit/status',
      '/commits/:commit/check-runs',
      '/compare/:range',
      '/tags',
      '/actions/runs',
      '/actions/runs/:run/attempts/:attempt/jobs',
      '/actions/jobs/:job/logs',
    ].map((path) => read(REPOSITORY + path)),
    {
      method: 'POST',
      path: '/graphql',
      access: 'read',
      body: z.strictObject({
        query: z.enum(QUERIES),
        variables: z.strictObject({
          owner: z.string(),
          repo: z.string(),
          number: z.int(),
          after: z.string().nullable(),
        }),
      }),
    },
    write('issue.comment', '/issues/:issue/comments', Comment),
    write('issue.label', '/issues/:issue/labels', z.strictObject({ labels: z.tuple([IssueLabel]) })),
    write(
      'change.open',
      '/pulls',
      z.strictObject({ head: LoopBranch, base: z.string(), title: z.string(), body: z.string() }),
    ),
    write('change.reply', '/issues/:pull/comments', Comment),
    write('change.reply', '/pulls/:pull/comments/:comment/replies', Comment),
    // It is `event` that publishes or approves a review, and this body has no room for it.
    write(
      'review.draft',
      '/pulls/:pull/reviews',
      z.strictObject({
        commit_id: CommitId,
        body: z.string(),
        comments: z.array(
          z.strictObject({
            path: z.string(),
            side: z.enum(['LEFT', 'RIGHT']),
            line: z.int().positive(),
            body: z.string(),
          }),
        ),
      }),
    ),
  ],
};
