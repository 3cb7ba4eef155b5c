import { z } from 'zod';
import { json, type Reply } from '../loopback.ts';
import type { Routes } from '../routes.ts';
import { invalid, page, refusal, visibleTo, type Call } from './call.ts';
import { listIssues } from './issue-routes.ts';
import type { Issue } from './issue.ts';
import { Pull } from './pull.ts';
import { issueView, repositoryView, userView, type View } from './views.ts';

export const siteRoutes: Routes<Call> = {
  'GET /v3/user': ({ site, token: { user } }) =>
    json(200, { ...userView(site, user), name: 'The Owner', email: null } satisfies View<'private-user'>),
  'GET /v3/user/repos': (call) => page(call, visibleTo(call).map(repositoryView)),
  'GET /v3/issues': (call) => {
    const mine = visibleTo(call).flatMap(({ issues }) =>
      issues.filter(({ assignees }) => assignees.includes(call.token.user)),
    );
    return listIssues(call, mine, (issue) => ({
      ...issueView(issue),
      repository: repositoryView(issue.repository),
    }));
  },
  'GET /v3/notifications': notifications,
  'GET /v3/search/issues': search,
  'POST /graphql': graphql,
};

function notifications(call: Call): Reply {
  const { site, token, query } = call;
  if (!token.scopes) return refusal(403, 'Resource not accessible by personal access token');
  const unread = site.notifications.filter(
    ({ unread, updatedAt }) => unread && updatedAt > (query.since ?? ''),
  );
  const views = unread.toReversed().map(({ id, reason, title, subject, repository, updatedAt }) => {
    const view = { id: `${id}`, reason, unread: true, updated_at: updatedAt } satisfies View<'thread'>;
    // The schema says that a subject always has an address, but a workflow run's is null.
    const url = subject ? `${site.api}/repos/${repository.path}${subject}` : null;
    return { ...view, subject: { title, url }, repository: repositoryView(repository) };
  });
  return page(call, views);
}

function search(call: Call): Reply {
  const {
    site,
    token: { user },
    query,
  } = call;
  const terms = (query.q ?? '').split(' ');
  if (!terms.includes('is:issue') && !terms.includes('is:pr')) {
    return invalid("Query must include 'is:issue' or 'is:pull-request'");
  }
  const meets = (issue: Issue, term: string): boolean | undefined => {
    if (term.startsWith('-')) return !meets(issue, term.slice(1));
    if (term.startsWith('updated:>=')) return issue.updatedAt >= term.slice('updated:>='.length);
    const pull = issue instanceof Pull ? issue : undefined;
    return {
      'is:issue': !pull,
      'is:pr': Boolean(pull),
      'is:open': issue.state === 'open',
      'archived:false': !issue.repository.archived,
      'author:@me': issue.author === user,
      'assignee:@me': issue.assignees.includes(user),
      'mentions:@me': [issue, ...issue.comments].some(({ body }) => body.includes(`@${user}`)),
      'user-review-requested:@me': pull?.reviewers.includes(user),
      'review-requested:@me': pull && [...pull.reviewers, ...pull.teamReviewers].includes(user),
    }[term];
  };
  const found = visibleTo(call).flatMap(({ issues }) =>
    issues.filter((issue) => terms.every((term) => meets(issue, term))),
  );
  const views = found.map(
    (issue) => ({ ...issueView(issue), body: issue.body }) satisfies View<'issue-search-result-item'>,
  );
  return page(call, views, (items) => ({
    total_count: found.length,
    incomplete_results: site.searchTimesOut,
    items,
  }));
}

const Query = z.object({
  query: z.string(),
  variables: z.object({
    owner: z.string(),
    repo: z.string(),
    number: z.number(),
    after: z.string().nullable(),
  }),
});

/** Knows the connector's two queries only. Octokit's types do not cover GraphQL. */
function graphql({ site, sent }: Call): Reply {
  const { query, variables } = Query.parse(sent);
  if (site.limit)
    return json(200, { errors: [{ type: 'RATE_LIMITED', message: 'API rate limit exceeded' }] });
  const issue = site.find(`${variables.owner}/${variables.repo}`)?.issues[variables.number - 1];
  if (!issue)
    return json(200, { data: null, errors: [{ type: 'NOT_FOUND', message: 'Could not resolve.' }] });
  const all =
    issue instanceof Pull && query.includes('reviewThreads')
      ? issue.lineComments
          .filter(({ replyTo }) => !replyTo)
          .map(({ id, resolved = false }) => ({
            isResolved: resolved,
            comments: { nodes: [{ id: `PRRC_${id}` }] },
          }))
      : issue.linked.map(({ number, repository }) => ({
          number,
          repository: { nameWithOwner: repository.path },
        }));
  const start = Number(variables.after);
  const end = start + site.pageSize;
  const list = {
    nodes: all.slice(start, end),
    pageInfo: { hasNextPage: end < all.length, endCursor: `${end}` },
  };
  return json(200, { data: { repository: { parent: { list } } } });
}
