import type { ChangeRef, DraftNote } from '../../core/capabilities/changes.ts';
import type { EffectOf, EffectResult } from '../../core/effects.ts';
import { t } from '../../core/i18n/index.ts';
import { hasStatus } from '../http/problems.ts';
import { closingMarker, markerFor, withMarker } from '../marker.ts';
import { positionsIn } from './diff.ts';
import { pullAt, readPull, referenceOf } from './pulls.ts';
import { LineCommentReply, ReviewReply } from './replies.ts';
import { PAGE, type Session } from './session.ts';

export async function readReviews(session: Session, ref: ChangeRef): Promise<ReviewReply[]> {
  const call = session.api.pulls.listReviews({ ...(await pullAt(session, ref)), ...PAGE });
  return session.read(ReviewReply.array(), call);
}

export async function readLineComments(session: Session, ref: ChangeRef): Promise<LineCommentReply[]> {
  const call = session.api.pulls.listReviewComments({ ...(await pullAt(session, ref)), ...PAGE });
  return session.read(LineCommentReply.array(), call);
}

/** GitHub allows a person one on each pull request. */
export async function pendingReview(session: Session, ref: ChangeRef): Promise<ReviewReply | undefined> {
  return (await ownReviews(session, ref)).find(({ state }) => state === 'PENDING');
}

export async function readDrafts(session: Session, ref: ChangeRef): Promise<DraftNote[]> {
  const review = await pendingReview(session, ref);
  if (!review) return [];
  const notes = await notesOf(session, ref, review);
  const positionOf = await positionsIn(session, ref, notes);
  const drafts = [
    ...(review.body ? [{ id: `pullrequestreview-${review.id}`, body: review.body }] : []),
    ...notes.map((note) => ({ id: `discussion_r${note.id}`, body: note.body, position: positionOf(note) })),
  ];
  return drafts.map((draft) => ({ ...draft, origin: closingMarker(draft.body) ? 'loopx' : 'person' }));
}

/**
 * A pending review that is in the way stays as it is, even Loop X's own: the owner may be editing it, and
 * notes added to it would be pinned to its older commit.
 */
export async function draftReview(
  session: Session,
  effect: EffectOf<'review.draft'>,
  key: string,
): Promise<EffectResult> {
  const place = await placeOf(session, effect);
  async function instead(): Promise<EffectResult | undefined> {
    const earlier = await findReview(session, effect, key);
    const pending = !earlier && (await pendingReview(session, effect));
    return pending ? { ...place, skipped: whyNotBeside(pending) } : earlier;
  }
  const found = await instead();
  if (found) return found;

  const comments = effect.notes.map(({ position: { path, line, oldLine }, body }) => ({
    path,
    side: line ? 'RIGHT' : 'LEFT',
    line: line ?? oldLine,
    body: withMarker(body, key),
  }));
  const review = { commit_id: effect.range.head, body: withMarker(effect.body, key), comments };
  try {
    const call = session.api.pulls.createReview({ ...(await pullAt(session, effect)), ...review });
    await session.write(ReviewReply.pick({ id: true }), call);
    return place;
  } catch (error) {
    const startedMeanwhile = hasStatus(error, 422) && (await instead());
    if (startedMeanwhile) return startedMeanwhile;
    throw error;
  }
}

/** Pending or submitted since. The owner may have replaced its summary then, so its notes count too. */
export async function findReview(
  session: Session,
  ref: ChangeRef,
  key: string,
): Promise<EffectResult | undefined> {
  const isThis = ({ body }: { body: string }): boolean => body.includes(markerFor(key));
  for (const review of await ownReviews(session, ref)) {
    if (isThis(review) || (await notesOf(session, ref, review)).some(isThis)) return placeOf(session, ref);
  }
  return undefined;
}

function whyNotBeside({ body, commit_id: commit }: ReviewReply): string {
  return closingMarker(body)
    ? t(
        'Loop X’s review of {{commit}} is still pending, and GitHub allows only one. Submit or discard it to make room for the next.',
        { commit: commit.slice(0, 7) },
      )
    : t('You have a pending review of your own there, and GitHub allows only one. It was left as it is.');
}

async function ownReviews(session: Session, ref: ChangeRef): Promise<ReviewReply[]> {
  const { id } = await session.me();
  return (await readReviews(session, ref)).filter(({ user }) => user.id === id);
}

async function notesOf(session: Session, ref: ChangeRef, { id }: ReviewReply): Promise<LineCommentReply[]> {
  const review = { ...(await pullAt(session, ref)), review_id: Number(id) };
  return session.read(
    LineCommentReply.array(),
    session.api.pulls.listCommentsForReview({ ...review, ...PAGE }),
  );
}

/** A pending review is submitted from the tab of changed files. */
async function placeOf(session: Session, ref: ChangeRef): Promise<EffectResult> {
  const pull = await readPull(session, ref);
  return { url: `${pull.html_url}/files`, reference: referenceOf(pull) };
}
