import { json, type Reply } from '../loopback.ts';
import type { Routes } from '../routes.ts';
import { notFound, type Call, type ProjectCall } from './call.ts';
import type { Issue, Note } from './issue.ts';
import type { MergeRequest } from './merge-request.ts';
import { issuesClosedBy, issuesMentionedIn, mentionsIn, takeQuickActions, type QuickAction } from './text.ts';
import { issueView, mergeRequestView, noteView, page } from './views.ts';

export const issueRoutes: Routes<ProjectCall> = {
  'GET /issues': (call) => listIssues(call, call.project.issues, 'all'),
  'GET /issues/:iid': onIssue((_, issue) => json(200, issueView(issue))),
  'PUT /issues/:iid': onIssue(editIssue),
  'GET /issues/:iid/notes': onIssue(({ site, url }, issue) =>
    page(url, issue.notes, (note) => noteView(site, note), isVisible),
  ),
  'POST /issues/:iid/notes': onIssue(addNote),
  'GET /issues/:iid/related_merge_requests': onIssue(({ site, url }, issue) => {
    const all = site.projects.flatMap((project) => project.mergeRequests);
    const related = all.filter((each) => issuesMentionedIn(each.project, textOf(each)).includes(issue));
    return page(url, related, mergeRequestView);
  }),
  'GET /issues/:iid/closed_by': onIssue(({ project, url }, issue) => {
    const closing = project.mergeRequests.filter(
      (each) =>
        each.targetBranch === project.defaultBranch && issuesClosedBy(project, textOf(each)).includes(issue),
    );
    return page(url, closing, mergeRequestView);
  }),
};

export function listIssues({ site, token, url, params }: Call, issues: Issue[], defaultScope: string): Reply {
  const { scope = defaultScope, state = 'all', labels, assignee_id: id, assignee_username: name } = params;
  const inScope: Record<string, (issue: Issue) => boolean> = {
    all: () => true,
    created_by_me: (issue) => issue.author === token.user,
    assigned_to_me: (issue) => issue.assignees.includes(token.user),
  };
  if (!inScope[scope]) return json(400, { error: 'scope does not have a valid value' });
  const found = issues
    .filter(inScope[scope])
    .filter((issue) => state === 'all' || issue.state === state)
    .filter((issue) => !name || issue.assignees.includes(name))
    .filter((issue) => !id || issue.assignees.some((each) => `${site.userId(each)}` === id))
    .filter((issue) => !labels || labels.split(',').every((label) => issue.labels.includes(label)));
  return page(url, found, issueView);
}

function onIssue(handle: (call: ProjectCall, issue: Issue) => Reply) {
  return (call: ProjectCall, iid = ''): Reply => {
    const issue = call.project.issues.find((each) => `${each.iid}` === iid);
    return issue ? handle(call, issue) : notFound('Issue');
  };
}

function textOf({ title, description }: MergeRequest): string {
  return `${title}\n${description}`;
}

/** A cross-reference from a project that the reader cannot see is hidden. */
function isVisible(note: Note): boolean {
  return !(note.system && note.body.startsWith('mentioned in private/'));
}

function editIssue({ params }: ProjectCall, issue: Issue): Reply {
  const list = (text = ''): string[] => text.split(',').filter(Boolean);
  const kept = params.labels === undefined ? issue.labels : list(params.labels);
  const labels = new Set([...kept, ...list(params.add_labels)]);
  for (const label of list(params.remove_labels)) labels.delete(label);
  issue.edit({ labels: [...labels], title: params.title ?? issue.title });
  if (params.state_event) issue.edit({ state: params.state_event === 'close' ? 'closed' : 'opened' });
  return json(200, issueView(issue));
}

function addNote({ site, token, params }: ProjectCall, issue: Issue): Reply {
  if (!params.body?.trim()) return json(400, { error: 'body is missing' });
  if (params.body.length > 1_000_000) return json(400, { message: { note: ['is too long'] } });
  const { rest, actions } = takeQuickActions(params.body);
  for (const action of actions) run(action, issue);
  site.quickActions.push(...actions.map(({ name }) => `/${name}`));
  if (!rest) return json(202, { commands_changes: {}, summary: actions.map(({ name }) => name) });
  site.mentions.push(...mentionsIn(rest));
  return json(201, noteView(site, issue.comment(token.user, rest, { internal: params.internal === 'true' })));
}

function run({ name, argument }: QuickAction, issue: Issue): void {
  const names: string[] = argument.match(/[^\s~@"]+/g) ?? [];
  if (name === 'close') issue.edit({ state: 'closed' });
  if (name === 'reopen') issue.edit({ state: 'opened' });
  if (name === 'confidential') issue.edit({ confidential: true });
  if (name === 'title') issue.edit({ title: argument });
  if (name === 'assign') issue.edit({ assignees: [...issue.assignees, ...names] });
  if (name === 'unassign') issue.edit({ assignees: [] });
  if (name === 'label') issue.edit({ labels: [...issue.labels, ...names] });
  if (name === 'unlabel') issue.edit({ labels: issue.labels.filter((label) => !names.includes(label)) });
}
