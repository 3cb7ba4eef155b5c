import { json, type Reply } from '../loopback.ts';
import type { Routes } from '../routes.ts';
import { onMergeRequest, type Call, type ProjectCall } from './call.ts';
import { fileDiffs, hasConflicts } from './diffs.ts';
import type { MergeRequest } from './merge-request.ts';
import { pipelineView } from './pipeline-routes.ts';
import { issuesMentionedIn, mentionsIn, takeQuickActions } from './text.ts';
import { mergeRequestView, page } from './views.ts';

// Merging and approving work here, as they do with a real token, so a test can show that they never happen.
export const mergeRequestRoutes: Routes<ProjectCall> = {
  'GET /merge_requests': (call) => listMergeRequests(call, call.project.mergeRequests, 'all'),
  'POST /merge_requests': open,
  'GET /merge_requests/:iid': onMergeRequest((_, request) => show(request)),
  'PUT /merge_requests/:iid/merge': onMergeRequest((_, request) =>
    run('merge', request).then(() => show(request)),
  ),
  'POST /merge_requests/:iid/approve': onMergeRequest((_, request) =>
    run('approve', request).then(() => show(request)),
  ),
};

export function listMergeRequests(
  { site, token, url, params }: Call,
  requests: MergeRequest[],
  defaultScope: string,
): Reply {
  const { scope = defaultScope, state = 'all', source_branch: branch, reviewer_id: reviewer } = params;
  const found = requests
    .filter((each) => scope === 'all' || each.author === token.user)
    .filter((each) => state === 'all' || each.state === state)
    .filter((each) => !branch || each.sourceBranch === branch)
    .filter((each) => !reviewer || each.reviewers.some((name) => `${site.userId(name)}` === reviewer));
  return page(url, found, mergeRequestView);
}

/** Runs a text's commands, and returns the rest of it. */
export async function runQuickActions(text: string, request: MergeRequest): Promise<string> {
  const { rest, actions } = takeQuickActions(text);
  for (const { name } of actions) {
    request.project.site.quickActions.push(`/${name}`);
    await run(name, request);
  }
  return rest;
}

async function show(request: MergeRequest): Promise<Reply> {
  const [{ refs, files, isCut }, conflicts] = await Promise.all([fileDiffs(request), hasConflicts(request)]);
  const verdict = conflicts ? 'cannot_be_merged' : 'can_be_merged';
  return json(200, {
    ...mergeRequestView(request),
    merge_status: request.isBeingChecked ? 'checking' : verdict,
    has_conflicts: conflicts && !request.isBeingChecked,
    head_pipeline: request.headPipeline ? pipelineView(request.headPipeline) : null,
    diff_refs: refs,
    changes_count: refs && `${files.length}${isCut ? '+' : ''}`,
  });
}

async function open({ site, project, token, params }: ProjectCall): Promise<Reply> {
  const { source_branch: sourceBranch, target_branch: targetBranch, title } = params;
  if (!sourceBranch || !targetBranch || !title) {
    return json(400, { error: 'title, source_branch or target_branch is missing' });
  }
  if (title.length > 255)
    return json(400, { message: { title: ['is too long (maximum is 255 characters)'] } });
  const branches = await project.branches();
  if (!branches.includes(sourceBranch)) return json(400, { message: { source_branch: ['does not exist'] } });
  if (!branches.includes(targetBranch)) return json(400, { message: { target_branch: ['does not exist'] } });
  const earlier = project.mergeRequests.find(
    (each) => each.state === 'opened' && each.sourceBranch === sourceBranch && !each.sourceProjectId,
  );
  if (earlier) {
    const message = `Another open merge request already exists for this source branch: !${earlier.iid}`;
    return json(409, { message: [message] });
  }

  const { rest: description } = takeQuickActions(params.description ?? '');
  const request = project.openMergeRequest({
    sourceBranch,
    targetBranch,
    title,
    description,
    author: token.user,
  });
  site.mentions.push(...mentionsIn(`${title}\n${description}`));
  for (const issue of new Set(issuesMentionedIn(project, description))) {
    issue.comment(token.user, `mentioned in merge request !${request.iid}`, { system: true });
  }
  await runQuickActions(params.description ?? '', request);
  return json(201, mergeRequestView(request));
}

async function run(action: string, request: MergeRequest): Promise<void> {
  if (action === 'merge') await request.project.merge(request);
  if (action === 'close') request.state = 'closed';
  if (action === 'approve') request.approved = true;
}
