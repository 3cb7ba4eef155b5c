import type { ChangeRef, ChangeRequest } from '../../core/capabilities/changes.ts';
import { LoopBranch } from '../../core/effects.ts';
import { PullReply } from './replies.ts';
import { findRepository, type Repository } from './repositories.ts';
import { PAGE, type Session } from './session.ts';

export interface Pull extends PullReply {
  readonly repository: Repository;
}

/** How the API's calls name a pull request. */
export async function pullAt(
  session: Session,
  { project, change }: ChangeRef,
): Promise<Repository['at'] & { pull_number: number }> {
  return { ...(await findRepository(session, project)).at, pull_number: Number(change) };
}

export async function readPull(session: Session, ref: ChangeRef): Promise<Pull> {
  const reply = await session.read(PullReply, session.api.pulls.get(await pullAt(session, ref)));
  return { ...reply, repository: await findRepository(session, ref.project) };
}

/** Newest first. A fork's branch of the same name is somebody else's. */
export async function pullsFrom(session: Session, project: string, branch: string): Promise<Pull[]> {
  const repository = await findRepository(session, project);
  const { at } = repository;
  const call = session.api.pulls.list({ ...at, ...PAGE, state: 'all', head: `${at.owner}:${branch}` });
  return (await session.read(PullReply.array(), call))
    .filter(({ head }) => head.ref === branch && head.repo?.id === repository.id)
    .sort((one, other) => other.number - one.number)
    .map((reply) => ({ ...reply, repository }));
}

export function referenceOf({ repository, number }: Pick<Pull, 'repository' | 'number'>): string {
  return `${repository.path}#${number}`;
}

export function toChangeRequest(pull: Pull, userId: string): ChangeRequest {
  const { repository, head, user } = pull;
  const isOwn =
    user.id === userId && head.repo?.id === repository.id && LoopBranch.safeParse(head.ref).success;
  const ended = pull.merged_at ? 'merged' : 'closed';
  return {
    project: repository.id,
    change: `${pull.number}`,
    reference: referenceOf(pull),
    url: pull.html_url,
    title: pull.title,
    description: pull.body,
    author: user.login,
    state: pull.state === 'open' ? 'open' : ended,
    draft: pull.draft ?? false,
    branch: head.ref,
    target: pull.base.ref,
    head: head.sha,
    origin: isOwn ? 'loopx' : 'person',
    reviewers: (pull.requested_reviewers ?? []).map(({ login }) => login),
    createdAt: pull.created_at,
    updatedAt: pull.updated_at,
  };
}
