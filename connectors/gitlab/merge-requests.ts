import type { ChangeRef, ChangeRequest } from '../../core/capabilities/changes.ts';
import type { ChangeState } from '../../core/capabilities/code.ts';
import { LoopBranch } from '../../core/effects.ts';
import { MergeRequestDetail, type MergeRequestReply } from './replies.ts';
import type { Session } from './session.ts';

export function readMergeRequest({ api, read }: Session, ref: ChangeRef): Promise<MergeRequestDetail> {
  return read(MergeRequestDetail, api.MergeRequests.show(ref.project, Number(ref.change)));
}

export function referenceOf({ references, iid }: MergeRequestReply): string {
  return references?.full ?? `!${iid}`;
}

/** `locked` is the moment while a merge is under way. */
export function stateOf({ state }: MergeRequestReply): ChangeState['state'] {
  return state === 'merged' || state === 'closed' ? state : 'open';
}

export function toChangeRequest(reply: MergeRequestReply, userId: number): ChangeRequest {
  const own =
    reply.author?.id === userId &&
    reply.source_project_id === reply.project_id &&
    LoopBranch.safeParse(reply.source_branch).success;
  return {
    project: `${reply.project_id}`,
    change: `${reply.iid}`,
    reference: referenceOf(reply),
    url: reply.web_url,
    title: reply.title,
    description: reply.description,
    author: reply.author?.username ?? '',
    state: stateOf(reply),
    draft: reply.draft ?? false,
    branch: reply.source_branch,
    target: reply.target_branch,
    head: reply.sha,
    origin: own ? 'loopx' : 'person',
    reviewers: reply.reviewers?.map(({ username }) => username) ?? [],
    createdAt: reply.created_at,
    updatedAt: reply.updated_at,
  };
}
