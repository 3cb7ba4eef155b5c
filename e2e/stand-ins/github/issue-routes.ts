import { z } from 'zod';
import { json, type Reply } from '../loopback.ts';
import type { Routes } from '../routes.ts';
import { invalid, notFound, page, refusal, type Call, type RepositoryCall } from './call.ts';
import type { Issue } from './issue.ts';
import { commentView, issueView, renderedView, type View } from './views.ts';

const LONGEST_BODY = 65_536;

export const issueRoutes: Routes<RepositoryCall> = {
  'GET /issues': (call) => {
    const { assignee } = call.query;
    const found = call.repository.issues.filter(({ assignees }) => !assignee || assignees.includes(assignee));
    return listIssues(call, found, issueView);
  },
  'GET /issues/:number': onIssue(({ site, accept }, issue) =>
    json(200, accept.includes('.html') ? renderedView(site, issue.body) : issueView(issue)),
  ),
  'GET /issues/:number/comments': onIssue((call, issue) =>
    page(
      call,
      issue.comments.map((comment) =>
        call.accept.includes('.html') ? renderedView(call.site, comment.body) : commentView(issue, comment),
      ),
    ),
  ),
  'POST /issues/:number/comments': onIssue(({ token, sent }, issue) => {
    const { body } = z.object({ body: z.string() }).parse(sent);
    if (body.length > LONGEST_BODY)
      return invalid(`Body is too long (maximum is ${LONGEST_BODY} characters)`);
    return json(201, commentView(issue, issue.comment(token.user, body)));
  }),
  'POST /issues/:number/labels': onIssue(({ token, sent, repository }, issue) => {
    if (repository.roles[token.user] === 'read') return refusal(403, 'Must have admin rights to Repository.');
    const { labels } = z.object({ labels: z.string().array() }).parse(sent);
    issue.edit({ labels: [...new Set([...issue.labels, ...labels])] });
    return json(
      200,
      issue.labels.map((name) => ({ name }) satisfies View<'label'>),
    );
  }),
  'GET /issues/:number/timeline': onIssue((call, issue) => {
    const { repository, number } = issue;
    const mentions = call.site.repositories
      .flatMap(({ issues }) => issues)
      .filter(({ body, repository: home }) => {
        const short = home === repository ? '|(?<![\\w/])#|GH-' : '';
        return new RegExp(`(?:${repository.path}(?:#|/issues/)${short})${number}\\b`, 'i').test(body);
      });
    return page(call, [
      ...issue.comments.map(
        ({ body }) => ({ event: 'commented', body }) satisfies View<'timeline-comment-event'>,
      ),
      ...mentions.map(
        (source) =>
          ({
            event: 'cross-referenced',
            source: { type: 'issue', issue: issueView(source) },
          }) satisfies View<'timeline-cross-referenced-event'>,
      ),
      ...issue.linked.map(() => ({ event: 'connected' }) satisfies View<'issue-event'>),
    ]);
  }),
};

/** Open ones, newest first, unless the query says otherwise. Pull requests are among them. */
export function listIssues(
  call: Call,
  issues: readonly Issue[],
  view: (issue: Issue) => View<'issue'>,
): Reply {
  const { state = 'open', direction } = call.query;
  const found = issues
    .filter((issue) => !issue.movedTo && (state === 'all' || issue.state === state))
    .sort((one, other) => one.createdAt.localeCompare(other.createdAt));
  return page(call, (direction === 'asc' ? found : found.reverse()).map(view));
}

function onIssue(handle: (call: RepositoryCall, issue: Issue) => Reply) {
  return (call: RepositoryCall, number = ''): Reply => {
    const issue = call.repository.issues[Number(number) - 1];
    if (!issue?.movedTo) return issue ? handle(call, issue) : notFound();
    const { repository, number: there } = issue.movedTo;
    return refusal(301, 'Moved Permanently', {
      location: `${call.site.api}/repos/${repository.path}/issues/${there}`,
    });
  };
}
