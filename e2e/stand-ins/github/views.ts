import type { components } from '@octokit/openapi-types';
import type { Comment, Issue } from './issue.ts';
import { Pull, type ChangedFile, type LineComment, type Review } from './pull.ts';
import type { Repository } from './repository.ts';
import type { Site } from './site.ts';

type Some<Value> = Value extends object ? { readonly [Key in keyof Value]?: Some<Value[Key]> } : Value;

/** Some of the fields of one of GitHub's schemas. The compiler refuses any other name or type. */
export type View<Name extends keyof components['schemas']> = Some<components['schemas'][Name]>;

export function userView(site: Site, login: string) {
  if (login === 'ghost') return null;
  const type = /\[bot\]$|^Copilot$/.test(login) ? 'Bot' : 'User';
  return { id: site.userId(login), login, type } satisfies View<'simple-user'>;
}

export function repositoryView({ id, path, url, archived }: Repository) {
  return {
    id,
    full_name: path,
    html_url: url,
    default_branch: 'main',
    archived,
    private: true,
  } satisfies View<'full-repository'>;
}

export function issueView(issue: Issue) {
  const { site, path } = issue.repository;
  return {
    number: issue.number,
    title: issue.title,
    body: issue.body || null,
    state: issue.state,
    labels: issue.labels.map((name) => ({ name })),
    user: userView(site, issue.author),
    assignees: issue.assignees.flatMap((login) => userView(site, login) ?? []),
    comments: issue.comments.length,
    created_at: issue.createdAt,
    updated_at: issue.updatedAt,
    html_url: issue.url,
    repository_url: `${site.api}/repos/${path}`,
    pull_request:
      issue instanceof Pull ? { html_url: issue.url, merged_at: issue.merged?.at ?? null } : undefined,
  } satisfies View<'issue'>;
}

export function commentView(issue: Issue, { id, author, body, createdAt }: Comment) {
  return {
    id,
    body,
    user: userView(issue.repository.site, author),
    created_at: createdAt,
    html_url: `${issue.url}#issuecomment-${id}`,
  } satisfies View<'issue-comment'>;
}

/** Attachments get signed addresses, and other images stay where they are. */
export function renderedView(site: Site, body: string) {
  const images = [...body.matchAll(/!\[[^\]]*\]\((\S+)\)|<img [^>]*src="([^"]+)"/g)].map(
    ([, linked, tagged = '']) => {
      const source = (linked ?? tagged).replace(
        new RegExp(`^${site.url}/user-attachments/assets/(.+)`),
        `${site.url}/storage/user/1/files/$1?v=1&amp;signature=made-up`,
      );
      return `<img alt="" src="${source}">`;
    },
  );
  return { body_html: `<p>${images.join('')}</p>` } satisfies View<'issue'> & View<'issue-comment'>;
}

export function pullView(pull: Pull) {
  const { site, id } = pull.repository;
  return {
    number: pull.number,
    title: pull.title,
    body: pull.body || null,
    state: pull.state,
    draft: pull.draft,
    user: userView(site, pull.author),
    head: { ref: pull.branch, sha: pull.head, repo: { id: pull.forkId ?? id } },
    base: { ref: pull.target, sha: pull.base, repo: { id } },
    requested_reviewers: pull.reviewers.flatMap((login) => userView(site, login) ?? []),
    merged_at: pull.merged?.at ?? null,
    merge_commit_sha: pull.merged?.commit ?? null,
    created_at: pull.createdAt,
    updated_at: pull.updatedAt,
    html_url: pull.url,
  } satisfies View<'pull-request-simple'>;
}

export function fileView({ path, renamedFrom, letter, patch }: ChangedFile) {
  const statuses: Record<string, View<'diff-entry'>['status']> = { A: 'added', D: 'removed', R: 'renamed' };
  return {
    filename: path,
    previous_filename: renamedFrom,
    status: statuses[letter] ?? 'modified',
    changes: patch?.match(/^[+-]/gm)?.length ?? 0,
    patch: patch && patch.length < 100_000 ? patch : undefined,
  } satisfies View<'diff-entry'>;
}

export function reviewView(pull: Pull, { id, author, body, state, commit, createdAt }: Review) {
  return {
    id,
    body,
    state,
    user: userView(pull.repository.site, author),
    commit_id: commit,
    submitted_at: state === 'PENDING' ? undefined : createdAt,
    html_url: `${pull.url}#pullrequestreview-${id}`,
  } satisfies View<'pull-request-review'>;
}

/** A review's own list of its comments gives no line and no side. */
export function reviewCommentView(pull: Pull, comment: LineComment) {
  return {
    id: comment.id,
    node_id: `PRRC_${comment.id}`,
    body: comment.body,
    user: userView(pull.repository.site, comment.author),
    created_at: comment.createdAt,
    html_url: `${pull.url}#discussion_r${comment.id}`,
    pull_request_review_id: comment.review.id,
    in_reply_to_id: comment.replyTo?.id,
    path: comment.path,
    diff_hunk: comment.hunk,
  } satisfies View<'review-comment'>;
}

export function lineCommentView(pull: Pull, comment: LineComment) {
  const { side, line } = comment;
  return { ...reviewCommentView(pull, comment), side, line } satisfies View<'pull-request-review-comment'>;
}
