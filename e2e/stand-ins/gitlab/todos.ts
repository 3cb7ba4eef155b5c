import { Issue } from './issue.ts';
import type { MergeRequest } from './merge-request.ts';
import { issueView, mergeRequestView, projectView } from './views.ts';

export interface Todo {
  readonly id: number;
  readonly target: Issue | MergeRequest;
  /** Such as `assigned`, `mentioned`, `review_requested` or `build_failed`. */
  readonly action: string;
  readonly user: string;
  /** The note that caused it, or else the target's title. */
  readonly body: string;
  readonly createdAt: string;
  state: 'pending' | 'done';
}

export function todoView({ id, target, action, body, state, createdAt }: Todo) {
  return {
    id,
    project: projectView(target.project),
    action_name: action,
    target_type: target instanceof Issue ? 'Issue' : 'MergeRequest',
    target: target instanceof Issue ? issueView(target) : mergeRequestView(target),
    target_url: target.url,
    body,
    state,
    created_at: createdAt,
  };
}
