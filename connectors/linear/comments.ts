import { createHash } from 'node:crypto';
import { z } from 'zod';
import type { IssueComment, IssueRef } from '../../core/capabilities/issues.ts';
import type { EffectResult } from '../../core/effects.ts';
import { readByCursor } from '../http/cursor.ts';
import { OPERATIONS } from './manifest.ts';
import { pageOf, type Session } from './session.ts';

const SEAL_LENGTH = 12;

const CommentReply = z.object({
  id: z.string(),
  body: z.string(),
  url: z.string(),
  createdAt: z.string(),
  user: z.object({ id: z.string(), displayName: z.string(), app: z.boolean() }).nullish(),
  /** A person who wrote through Slack, mail or the like. */
  externalUser: z.object({ displayName: z.string() }).nullish(),
  botActor: z.object({ name: z.string().nullish() }).nullish(),
});
type CommentReply = z.infer<typeof CommentReply>;

/**
 * Linear's text can hide no marker, but its client chooses a comment's id. This one has the form of a random
 * UUID, comes from the effect's key, and ends in a hash of its own beginning, by which it is known again.
 */
export function commentIdFor(key: string): string {
  return sealed(digest(key).replace(/^(.{8})(.{4})(.{3})(.{3}).*/, '$1-$2-4$3-8$4-'));
}

/** An address ends in the issue's title, and goes into digests even when the title may not. */
export function withoutTitle(url: string): string {
  return url.replace(/(\/issue\/[^/#]+)\/[^#]*/, '$1');
}

export async function readComments(session: Session, ref: IssueRef): Promise<IssueComment[]> {
  const me = await session.me();
  return (await readReplies(session, ref)).map((comment) => ({
    id: comment.id,
    author: (comment.user ?? comment.externalUser)?.displayName ?? comment.botActor?.name ?? '',
    body: comment.body,
    createdAt: comment.createdAt,
    origin: originOf(comment, me.id),
    internal: false,
  }));
}

export async function findComment(
  session: Session,
  ref: IssueRef,
  key: string,
): Promise<EffectResult | undefined> {
  const me = await session.me();
  const own = (await readReplies(session, ref)).find(
    ({ id, user }) => id === commentIdFor(key) && user?.id === me.id,
  );
  return own && { url: withoutTitle(own.url), reference: ref.issue };
}

async function readReplies(session: Session, { issue: id }: IssueRef): Promise<CommentReply[]> {
  const shape = z.object({ issue: z.object({ comments: pageOf(CommentReply) }) });
  const comments = await readByCursor(
    session,
    async (after) => (await session.ask(OPERATIONS.comments, { id, after }, shape)).issue.comments,
  );
  return comments.toSorted((a, b) => a.createdAt.localeCompare(b.createdAt));
}

function originOf({ id, user, externalUser }: CommentReply, me: string): IssueComment['origin'] {
  // A teammate's Loop X counts as a bot, or two of them on one issue would wake each other for ever.
  if (id === sealed(id.slice(0, -SEAL_LENGTH))) return user?.id === me ? 'loopx' : 'bot';
  return externalUser || (user && !user.app) ? 'person' : 'bot';
}

function sealed(beginning: string): string {
  return `${beginning}${digest(`loopx:${beginning}`).slice(0, SEAL_LENGTH)}`;
}

function digest(text: string): string {
  return createHash('sha256').update(text).digest('hex');
}
