import { z } from 'zod';
import type { ChangeRef, Thread, ThreadComment } from '../../core/capabilities/changes.ts';
import type { EffectOf, EffectResult } from '../../core/effects.ts';
import { t } from '../../core/i18n/index.ts';
import { closingMarker, markerFor, withMarker } from '../marker.ts';
import { positionsIn } from './diff.ts';
import { queryAll } from './graph.ts';
import { originOf, readComments } from './issues.ts';
import { pullAt, readPull, referenceOf, toChangeRequest } from './pulls.ts';
import { CommentReply } from './replies.ts';
import { pendingReview, readLineComments, readReviews } from './reviews.ts';
import type { Session } from './session.ts';

/** A thread's id is the anchor of its first comment on the pull request's page. */
const THREAD_ID = /^(?:discussion_r(\d+)|pullrequestreview-\d+|issuecomment-\d+)$/;
/** The conversation has no threads, so there Loop X's first line links to what it answers. */
const IN_REPLY_TO = /^↳ \S+#(\S+)\s+/;

const Resolution = z.object({
  isResolved: z.boolean(),
  comments: z.object({ nodes: z.array(z.object({ id: z.string() })) }),
});

/** Threads on lines, each review's summary, and each comment of the conversation. */
export async function readThreads(session: Session, ref: ChangeRef): Promise<Thread[]> {
  const { id: userId } = await session.me();
  const reviews = await readReviews(session, ref);
  const pending = reviews.filter(({ state }) => state === 'PENDING').map(({ id }) => id);
  const onLines = (reviews.length > 0 ? await readLineComments(session, ref) : []).filter(
    (comment) => !pending.includes(comment.pull_request_review_id ?? ''),
  );
  const positionOf = await positionsIn(session, ref, onLines);
  const resolved = onLines.length > 0 ? await readResolved(session, ref) : [];

  const threads = new Map<string, Thread>();
  function add(id: string, comment: ThreadComment, first: Partial<Thread> = {}): void {
    const thread = threads.get(id) ?? { id, resolved: false, comments: [], ...first };
    threads.set(id, { ...thread, comments: [...thread.comments, comment].sort(byAge) });
  }
  for (const comment of onLines) {
    add(`discussion_r${comment.in_reply_to_id ?? comment.id}`, toComment('discussion_r', comment, userId), {
      position: positionOf(comment),
      resolved: resolved.includes(comment.node_id),
    });
  }
  for (const { submitted_at: time, ...review } of reviews) {
    if (!time || pending.includes(review.id) || !review.body.trim()) continue;
    const summary = toComment('pullrequestreview-', { ...review, created_at: time }, userId);
    add(summary.id, summary, { resolved: review.state === 'DISMISSED' });
  }
  for (const reply of await readComments(session, ref.project, ref.change)) {
    const comment = toComment('issuecomment-', reply, userId);
    const [link = '', answered = ''] = (comment.origin === 'loopx' && IN_REPLY_TO.exec(comment.body)) || [];
    if (threads.has(answered)) add(answered, { ...comment, body: comment.body.slice(link.length) });
    else add(comment.id, comment);
  }
  return [...threads.values()].sort((one, other) => byAge(one.comments[0], other.comments[0]));
}

export async function reply(
  session: Session,
  effect: EffectOf<'change.reply'>,
  key: string,
): Promise<EffectResult> {
  const { api, write } = session;
  const [thread, firstOnLine] = THREAD_ID.exec(effect.thread) ?? [];
  // Read first: nothing may fail between a stored write and its result.
  const pull = await readPull(session, effect);
  const { reference, origin } = toChangeRequest(pull, (await session.me()).id);
  if (origin !== 'loopx') {
    throw session.transport.error({
      kind: 'refused',
      message: t('Loop X did not open {{reference}}, so it does not reply there.', { reference }),
    });
  }
  if (!thread || !(await readThreads(session, effect)).some(({ id }) => id === thread)) {
    throw session.transport.error({
      kind: 'not-found',
      message: t('The comment that was to be answered is no longer on {{reference}}.', {
        reference,
      }),
    });
  }
  const { at } = pull.repository;
  const body = withMarker(effect.body, key);
  // GitHub takes no reply on a line from someone with a pending review, so that goes to the conversation.
  const call =
    firstOnLine && !(await pendingReview(session, effect))
      ? api.pulls.createReplyForReviewComment({
          ...at,
          pull_number: pull.number,
          comment_id: Number(firstOnLine),
          body,
        })
      : api.issues.createComment({
          ...at,
          issue_number: pull.number,
          body: `↳ ${pull.html_url}#${thread}\n\n${body}`,
        });
  const { html_url: url } = await write(CommentReply.pick({ html_url: true }), call);
  return { url, reference };
}

export async function findReply(
  session: Session,
  ref: ChangeRef,
  key: string,
): Promise<EffectResult | undefined> {
  const own = (await readThreads(session, ref))
    .flatMap(({ comments }) => comments)
    .find(({ origin, body }) => origin === 'loopx' && closingMarker(body) === markerFor(key));
  return own && { url: own.url, reference: referenceOf(await readPull(session, ref)) };
}

/** The node ids of the first comments of resolved threads. */
async function readResolved(session: Session, ref: ChangeRef): Promise<string[]> {
  const { pull_number: number, ...at } = await pullAt(session, ref);
  const threads = await queryAll(session, 'threads', { ...at, number }, Resolution);
  return threads.flatMap(({ isResolved, comments }) =>
    isResolved ? comments.nodes.map(({ id }) => id) : [],
  );
}

/** The three kinds are numbered apart, so an id keeps its anchor's prefix. */
function toComment(prefix: string, comment: CommentReply, userId: string): ThreadComment {
  return {
    id: prefix + comment.id,
    author: comment.user.login,
    authorId: comment.user.login,
    body: comment.body,
    createdAt: comment.created_at,
    url: comment.html_url,
    origin: originOf(comment, userId),
    internal: false,
  };
}

function byAge(one?: ThreadComment, other?: ThreadComment): number {
  return (one?.createdAt ?? '').localeCompare(other?.createdAt ?? '');
}
