import { z } from 'zod';
import type { IssueComment, IssueRef } from '../../core/capabilities/issues.ts';
import type { EffectOf, EffectResult } from '../../core/effects.ts';
import { t } from '../../core/i18n/index.ts';
import { readByCursor } from '../http/cursor.ts';
import { sendJson } from '../http/json.ts';
import { unconfirmed } from '../http/problems.ts';
import { adfToMarkdown } from './from-adf.ts';
import { MARKER_PROPERTY, SERVICE_PROPERTY } from './manifest.ts';
import { CommentReply, CommentsReply } from './replies.ts';
import { issuePath, type Session } from './session.ts';
import { markdownToAdf } from './to-adf.ts';

const Marker = z.object({ key: z.string() });

export async function readComments(session: Session, ref: IssueRef): Promise<IssueComment[]> {
  const { accountId } = await session.me();
  return (await readReplies(session, ref)).map((comment) => ({
    id: comment.id,
    author: comment.author?.displayName ?? '',
    body: adfToMarkdown(comment.body),
    createdAt: comment.created,
    origin: originOf(comment, accountId),
    internal: Boolean(comment.visibility) || !comment.jsdPublic,
  }));
}

export async function postComment(
  session: Session,
  effect: EffectOf<'issue.comment'>,
  key: string,
): Promise<EffectResult> {
  const { transport, api, host } = session;
  const { visibility, agentsOnly } = effect.internal ? await audienceOf(session, effect) : {};
  const properties = [
    { key: MARKER_PROPERTY, value: { key } },
    ...(agentsOnly ? [{ key: SERVICE_PROPERTY, value: { internal: true } }] : []),
  ];
  const body = JSON.stringify({ body: markdownToAdf(effect.body), visibility, properties });
  const answer = await sendJson(transport, {
    method: 'POST',
    url: `${api}${issuePath(session, effect)}/comment`,
    body,
  });
  const comment = CommentReply.pick({ id: true }).safeParse(answer).data;
  if (!comment) throw transport.error(unconfirmed(host));
  return resultOf(session, effect, comment.id);
}

export async function findComment(
  session: Session,
  ref: IssueRef,
  key: string,
): Promise<EffectResult | undefined> {
  const { accountId } = await session.me();
  const own = (await readReplies(session, ref)).find(
    (comment) => markerOf(comment) === key && originOf(comment, accountId) === 'loopx',
  );
  return own && resultOf(session, ref, own.id);
}

function readReplies(session: Session, ref: IssueRef): Promise<CommentReply[]> {
  const path = `${issuePath(session, ref)}/comment`;
  return readByCursor(session, async (startAt) => {
    const query = { startAt, maxResults: '100', orderBy: 'created', expand: 'properties' };
    const page = await session.read(CommentsReply, path, query);
    const end = page.startAt + page.comments.length;
    return {
      entries: page.comments,
      next: end < page.total && page.comments.length > 0 ? `${end}` : undefined,
    };
  });
}

/** The agent has read every restricted comment, so its reply may go only to those who can read them all. */
async function audienceOf(
  session: Session,
  ref: IssueRef,
): Promise<{ visibility?: CommentReply['visibility']; agentsOnly?: boolean }> {
  const comments = await readReplies(session, ref);
  const restrictions = comments.flatMap(({ visibility }) => visibility ?? []);
  const agentsOnly = comments.some(({ jsdPublic }) => !jsdPublic);
  const distinct = new Set(restrictions.map(({ type, value }) => `${type} ${value}`)).size;
  if (distinct === 1 || (distinct === 0 && agentsOnly)) return { visibility: restrictions[0], agentsOnly };
  throw session.transport.error({
    kind: 'refused',
    message: t(
      'The restricted comments on {{issue}} have no one audience, so Loop X cannot tell who may read its reply.',
      { issue: ref.issue },
    ),
    fix: t('Copy the reply from Review and post it yourself.'),
  });
}

function markerOf({ properties }: CommentReply): string | undefined {
  return Marker.safeParse(properties.find(({ key }) => key === MARKER_PROPERTY)?.value).data?.key;
}

function originOf(comment: CommentReply, accountId: string): IssueComment['origin'] {
  // A teammate's Loop X counts as a bot, or two of them on one issue would wake each other for ever.
  if (markerOf(comment) !== undefined) return comment.author?.accountId === accountId ? 'loopx' : 'bot';
  return comment.author?.accountType === 'app' ? 'bot' : 'person';
}

function resultOf({ url }: Session, { issue }: IssueRef, comment: string): EffectResult {
  return { url: `${url}/browse/${issue}?focusedCommentId=${comment}`, reference: issue };
}
