import type { Changes, Thread } from '../../../../core/capabilities/changes.ts';

const ROUND = 'comments';

/** A thread with a new comment. */
export interface WaitingThread extends Thread {
  readonly unanswered: readonly string[];
}

export type MayWrite = (project: string, authorId: string) => Promise<boolean>;

/** Asks about each person once. */
export function writeAccess(changes: Pick<Changes, 'canWrite'>): MayWrite {
  const answers = new Map<string, Promise<boolean>>();
  return (project, authorId) => {
    const answer = answers.get(`${project} ${authorId}`) ?? changes.canWrite(project, authorId);
    answers.set(`${project} ${authorId}`, answer);
    return answer;
  };
}

/** The threads with Loop X's own words and those of people who may push. No other comment gets past here. */
export async function trustedOnly(
  threads: readonly Thread[],
  project: string,
  mayWrite: MayWrite,
): Promise<Thread[]> {
  const trusted: Thread[] = [];
  for (const thread of threads) {
    const comments = [];
    for (const comment of thread.comments) {
      const { origin, authorId } = comment;
      if (origin === 'loopx' || (origin === 'person' && (await mayWrite(project, authorId))))
        comments.push(comment);
    }
    if (comments.length > 0) trusted.push({ ...thread, comments });
  }
  return trusted;
}

export function isInternal({ comments }: Thread): boolean {
  return comments.some(({ internal }) => internal);
}

/**
 * A comment is answered once a round took it in and a reply of Loop X's stands below it. The first alone would
 * lose a round that never went out; the second alone, a comment that was written while the agent worked.
 */
export function waitingThreads(threads: readonly Thread[], rounds: readonly string[]): WaitingThread[] {
  const takenIn = new Set(rounds.flatMap((revision) => revision.split(' ').slice(1)));
  return threads.flatMap((thread) => {
    const lastReply = thread.comments.findLastIndex(({ origin }) => origin === 'loopx');
    const unanswered = thread.comments
      .filter(({ id, origin }, at) => origin === 'person' && !(at < lastReply && takenIn.has(id)))
      .map(({ id }) => id);
    return unanswered.length > 0 ? [{ ...thread, unanswered }] : [];
  });
}

/** It lists the round's comments, so the ledger's record of handled revisions is the record of what was answered. */
export function roundRevision(threads: readonly WaitingThread[]): string {
  return [ROUND, ...threads.flatMap(({ unanswered }) => unanswered)].join(' ');
}
