// The JSON that GitLab's REST API gives for each thing.
import { json, type Reply } from '../loopback.ts';
import type { Issue, Note } from './issue.ts';
import type { MergeRequest } from './merge-request.ts';
import type { Project } from './project.ts';
import type { Site } from './site.ts';

export function userView(site: Site, username: string) {
  const name = username.charAt(0).toUpperCase() + username.slice(1);
  return { id: site.userId(username), username, name, state: 'active', web_url: `${site.url}/${username}` };
}

export function projectView(project: Project) {
  return {
    id: project.id,
    path_with_namespace: project.path,
    default_branch: project.defaultBranch,
    web_url: project.url,
    http_url_to_repo: `${project.url}.git`,
    archived: project.archived,
  };
}

export function issueView(issue: Issue) {
  const { project } = issue;
  return {
    id: issue.id,
    iid: issue.iid,
    project_id: project.id,
    title: issue.title,
    description: issue.description,
    state: issue.state,
    labels: issue.labels,
    confidential: issue.confidential,
    author: userView(project.site, issue.author),
    assignees: issue.assignees.map((name) => userView(project.site, name)),
    created_at: issue.createdAt,
    updated_at: issue.updatedAt,
    user_notes_count: issue.comments.length,
    web_url: issue.url,
    references: { short: `#${issue.iid}`, full: `${project.path}#${issue.iid}` },
  };
}

export function noteView(site: Site, { id, body, system, internal, author, createdAt }: Note) {
  return {
    id,
    body,
    system,
    internal,
    confidential: internal,
    author: userView(site, author),
    created_at: createdAt,
  };
}

export function mergeRequestView(request: MergeRequest) {
  const { project } = request;
  return {
    id: request.id,
    iid: request.iid,
    project_id: project.id,
    source_project_id: request.sourceProjectId ?? project.id,
    target_project_id: project.id,
    title: request.title,
    description: request.description || null,
    state: request.state,
    draft: /^draft:/i.test(request.title),
    sha: request.head ?? null,
    merge_commit_sha: request.merged?.squash === false ? request.merged.commit : null,
    squash_commit_sha: request.merged?.squash ? request.merged.commit : null,
    reviewers: request.reviewers.map((name) => userView(project.site, name)),
    source_branch: request.sourceBranch,
    target_branch: request.targetBranch,
    author: userView(project.site, request.author),
    created_at: request.createdAt,
    updated_at: request.updatedAt,
    web_url: request.url,
    references: { short: `!${request.iid}`, full: `${project.path}!${request.iid}` },
  };
}

/** One page of a list that is given oldest first. GitLab gives the newest first, 20 at a time. */
export function page<Item>(
  url: URL,
  items: readonly Item[],
  view: (item: Item) => unknown,
  visible: (item: Item) => boolean = () => true,
): Reply {
  const ordered = url.searchParams.get('sort') === 'asc' ? items : items.toReversed();
  const size = Math.min(Number(url.searchParams.get('per_page') ?? 20), 100);
  const number = Number(url.searchParams.get('page') ?? 1);
  const link = (to: number, relation: string): string => {
    const target = new URL(url);
    target.searchParams.set('page', `${to}`);
    return `<${target.href}>; rel="${relation}"`;
  };
  const more = number * size < ordered.length;
  // What the reader may not see is dropped after paging, so a short page need not be the last.
  const shown = ordered.slice((number - 1) * size, number * size).filter(visible);
  return json(200, shown.map(view), {
    link: [link(1, 'first'), ...(more ? [link(number + 1, 'next')] : [])].join(', '),
    'x-page': `${number}`,
    'x-per-page': `${size}`,
    'x-next-page': more ? `${number + 1}` : '',
  });
}
