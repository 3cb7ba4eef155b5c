import { z } from 'zod';
import type { ChangeRef, ChangeRequest, Changes } from '../../core/capabilities/changes.ts';
import { hasStatus } from '../http/problems.ts';
import { changeNamedBy } from './addresses.ts';
import { headPipeline } from './ci.ts';
import { readDiff } from './diff.ts';
import { findProject } from './issues.ts';
import { readMergeRequest, toChangeRequest } from './merge-requests.ts';
import { MergeRequestReply } from './replies.ts';
import { OLDEST_FIRST, PAGE_SIZE, type Session } from './session.ts';
import { readDrafts, readThreads } from './threads.ts';

const DEVELOPER = 30;
const REVIEWED = ['reviewed', 'approved', 'requested_changes'];
const UNCHECKED = ['unchecked', 'checking', 'cannot_be_merged_recheck'];

const MemberReply = z.object({
  access_level: z.number(),
  state: z.string(),
  membership_state: z.string().default('active'),
});
const ReviewerReply = z.object({ user: z.object({ id: z.number() }), state: z.string() });

export function changes(session: Session): Changes {
  return {
    authored: () => readOpen(session, { scope: 'created_by_me' }),
    async toReview() {
      const { id, username } = await session.me();
      const due: ChangeRequest[] = [];
      for (const change of await readOpen(session, { scope: 'all', reviewerId: id })) {
        if (change.author !== username && !(await hasReviewed(session, change, id))) due.push(change);
      }
      return due;
    },
    change: (ref) => readChange(session, ref),
    diff: (ref) => readDiff(session, ref),
    threads: (ref) => readThreads(session, ref),
    drafts: (ref) => readDrafts(session, ref),
    canWrite: (project, authorId) => canWrite(session, project, authorId),
    async locate(url) {
      const named = changeNamedBy(session.url, url);
      return named && { project: (await findProject(session, named.path)).id, change: `${named.change}` };
    },
  };
}

export async function readChange(session: Session, ref: ChangeRef): ReturnType<Changes['change']> {
  const reply = await readMergeRequest(session, ref);
  const status = (await headPipeline(session, reply))?.status;
  return {
    ...toChangeRequest(reply, (await session.me()).id),
    hasConflicts: reply.has_conflicts ?? false,
    isMergeUnknown: UNCHECKED.includes(reply.merge_status ?? ''),
    checks: status === 'other' ? undefined : status,
  };
}

async function readOpen(
  { api, read, me }: Session,
  filter: { scope: 'created_by_me' } | { scope: 'all'; reviewerId: number },
): Promise<ChangeRequest[]> {
  const { id } = await me();
  const call = api.MergeRequests.all({ ...filter, state: 'opened', ...OLDEST_FIRST });
  const replies = await read(MergeRequestReply.array(), call);
  // A list that shifts while it is being read can repeat an entry on the next page.
  return [...new Map(replies.map((reply) => [reply.id, toChangeRequest(reply, id)])).values()];
}

/** A reviewer stays on a merge request after they have had their say. */
async function hasReviewed(
  session: Session,
  { project, change }: ChangeRef,
  userId: number,
): Promise<boolean> {
  const call = session.api.MergeRequests.requester.get(
    `projects/${project}/merge_requests/${change}/reviewers`,
    {
      searchParams: { perPage: PAGE_SIZE },
    },
  );
  try {
    const { body } = await session.read(z.object({ body: ReviewerReply.array() }), call);
    return body.some(({ user, state }) => user.id === userId && REVIEWED.includes(state));
  } catch (error) {
    // Older servers keep no such state.
    if (hasStatus(error, 404)) return false;
    throw error;
  }
}

async function canWrite({ api, read }: Session, project: string, authorId: string): Promise<boolean> {
  if (!/^\d+$/.test(authorId)) return false;
  try {
    const call = api.ProjectMembers.show(project, Number(authorId), { includeInherited: true });
    const member = await read(MemberReply, call);
    return (
      member.access_level >= DEVELOPER && member.state === 'active' && member.membership_state === 'active'
    );
  } catch (error) {
    if (hasStatus(error, 403, 404)) return false;
    throw error;
  }
}
