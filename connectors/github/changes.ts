import { z } from 'zod';
import type { ChangeRef, ChangeRequest, Changes } from '../../core/capabilities/changes.ts';
import { hasStatus } from '../http/problems.ts';
import { numberNamedBy } from './addresses.ts';
import { checksOf } from './checks.ts';
import { readDiff } from './diff.ts';
import { readPull, toChangeRequest } from './pulls.ts';
import { unlessHidden } from './refusals.ts';
import { findRepository } from './repositories.ts';
import { readDrafts } from './reviews.ts';
import { awaitingMyReview, searchOpen } from './search.ts';
import type { Session } from './session.ts';
import { readThreads } from './threads.ts';

export function changes(session: Session): Changes {
  return {
    authored: () => searchPulls(session, 'author:@me'),
    toReview: () => searchPulls(session, awaitingMyReview(session)),
    change: (ref) => readChange(session, ref),
    diff: (ref) => readDiff(session, ref),
    threads: (ref) => readThreads(session, ref),
    drafts: (ref) => readDrafts(session, ref),
    canWrite: (project, login) => canWrite(session, project, login),
    locate: (url) => locateChange(session, url),
  };
}

/** A search hit has no branch and may be out of date, so each is read. One at a time, as GitHub asks. */
async function searchPulls(session: Session, filter: string): Promise<ChangeRequest[]> {
  const user = await session.me();
  const open: ChangeRequest[] = [];
  for (const { path, number } of await searchOpen(session, 'pr', filter)) {
    const pull = await readPull(session, { project: path, change: `${number}` }).catch((error: unknown) => {
      if (!hasStatus(error, 404)) throw error;
    });
    if (pull?.state === 'open') open.push(toChangeRequest(pull, user.id));
  }
  return open;
}

export async function readChange(session: Session, ref: ChangeRef): ReturnType<Changes['change']> {
  const pull = await readPull(session, ref);
  return {
    ...toChangeRequest(pull, (await session.me()).id),
    hasConflicts: pull.mergeable === false,
    isMergeUnknown: pull.mergeable === null,
    checks: await checksOf(session, pull.repository, pull.head.sha),
  };
}

export async function locateChange(session: Session, url: string): Promise<ChangeRef | undefined> {
  const named = numberNamedBy(session.web, 'pull', url);
  return named && { project: (await findRepository(session, named.path)).id, change: named.number };
}

/** Not a comment's `author_association`, which calls a member with read access a member too. */
async function canWrite(session: Session, project: string, username: string): Promise<boolean> {
  if (!/^[\w-]+$/.test(username) || username === 'ghost') return false;
  const { at } = await findRepository(session, project);
  const call = session.api.repos.getCollaboratorPermissionLevel({ ...at, username });
  const role = await session.read(z.object({ permission: z.string() }), call).catch(unlessHidden);
  return role?.permission === 'admin' || role?.permission === 'write';
}
