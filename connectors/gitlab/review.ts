import type { DiffPosition } from '../../core/capabilities/changes.ts';
import type { EffectOf, EffectResult } from '../../core/effects.ts';
import { t } from '../../core/i18n/index.ts';
import { inertLine } from '../../core/text/inert.ts';
import { hasStatus } from '../http/problems.ts';
import { closingMarker, markerFor, withMarker } from '../marker.ts';
import { WithoutQuickActions } from './manifest.ts';
import { readMergeRequest, referenceOf } from './merge-requests.ts';
import { NoteReply } from './replies.ts';
import type { Session } from './session.ts';
import { readDrafts, readThreads } from './threads.ts';

type Review = EffectOf<'review.draft'>;

/** One draft note, with its marker. */
interface Piece {
  readonly text: string;
  readonly marker: string;
  readonly position?: DiffPosition;
}

/** GitLab takes a review one note at a time, so this carries on from wherever an earlier try broke off. */
export async function draftReview(session: Session, review: Review, key: string): Promise<EffectResult> {
  // The transport would refuse it too, but only after the notes before it had been written.
  if (!piecesOf(review, key).every(({ text }) => WithoutQuickActions.safeParse(text).success)) {
    throw session.transport.error({
      kind: 'refused',
      message: t('A note of the review has a line that GitLab would run as a command.'),
    });
  }
  const result = await resultOf(session, review);
  for (const piece of await unwritten(session, review, key)) await write(session, review, piece);
  return result;
}

/** Half a review is not found, so that the effect is tried again and completes it. */
export async function findReview(
  session: Session,
  review: Review,
  key: string,
): Promise<EffectResult | undefined> {
  return (await unwritten(session, review, key)).length === 0 ? resultOf(session, review) : undefined;
}

function piecesOf({ notes, body }: Review, key: string): Piece[] {
  const all: { body: string; position?: DiffPosition }[] = body.trim() ? [...notes, { body }] : notes;
  return all.map((note, at) => ({
    text: withMarker(note.body, `${key}:${at}`),
    marker: markerFor(`${key}:${at}`),
    position: note.position,
  }));
}

/** Pieces go out in order, so one that is missing before a later one was deleted by the owner, and stays so. */
async function unwritten(session: Session, review: Review, key: string): Promise<Piece[]> {
  // Drafts first: one that the owner publishes between the two reads is then seen twice, not missed.
  const drafts = await readDrafts(session, review);
  const published = (await readThreads(session, review)).flatMap(({ comments }) => comments);
  const own = [...drafts, ...published].filter(({ origin }) => origin === 'loopx');
  const markers = new Set(own.map(({ body }) => closingMarker(body)));
  const pieces = piecesOf(review, key);
  return pieces.slice(pieces.findLastIndex(({ marker }) => markers.has(marker)) + 1);
}

async function write(session: Session, review: Review, { text, position }: Piece): Promise<void> {
  const { project, change, range } = review;
  const drafts = session.api.MergeRequestDraftNotes;
  const stored = async (call: Promise<unknown>): Promise<void> => {
    await session.write(NoteReply.pick({ id: true }), call);
  };
  if (!position) return stored(drafts.create(project, Number(change), text));
  const { path, oldPath, line, oldLine } = position;
  const pinned = {
    positionType: 'text',
    baseSha: range.base,
    startSha: range.start,
    headSha: range.head,
    newPath: path,
    oldPath,
    ...(line && { newLine: `${line}` }),
    ...(oldLine && { oldLine: `${oldLine}` }),
  } as const;
  try {
    await stored(drafts.create(project, Number(change), text, { position: pinned }));
  } catch (error) {
    if (!hasStatus(error, 400)) throw error;
    // A note that GitLab will not pin is still worth reading.
    const place = inertLine(`${path}:${line ?? oldLine}`);
    await stored(drafts.create(project, Number(change), `**${place}**\n\n${text}`));
  }
}

async function resultOf(session: Session, review: Review): Promise<EffectResult> {
  const request = await readMergeRequest(session, review);
  return { url: `${request.web_url}/diffs`, reference: referenceOf(request) };
}
