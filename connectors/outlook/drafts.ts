import { createHash } from 'node:crypto';
import type { Message as GraphMessage } from '@microsoft/microsoft-graph-types';
import type { EffectOf } from '../../core/effects.ts';
import { unlessGone } from '../../core/problem.ts';
import { ME } from '../graph/session.ts';
import { hasStatus, unconfirmed } from '../http/problems.ts';
import { checkDraft, keyMark } from '../mail/reply.ts';
import { readEach } from '../office/lists.ts';
import { draftChanged, type Drafts, type StoredDraft } from '../office/writer.ts';
import { DRAFT_MARK } from './manifest.ts';
import { bodyOf, markOf, pathOf, readConversation, readMessage, WITH_TEXT } from './messages.ts';
import { Saved, type Session } from './session.ts';

interface Draft extends StoredDraft {
  readonly etag: string;
}

export async function readDraft(session: Session, id: string): Promise<Draft | undefined> {
  const message = await unlessGone(readMessage(session, id, WITH_TEXT));
  if (!message?.isDraft || message.parentFolderId !== (await session.folders()).drafts) return undefined;
  const { subject, toRecipients, ccRecipients, bccRecipients, body, attachments } = message;
  // Not the change key, which Exchange also renews for reasons of its own.
  const content = JSON.stringify([subject, toRecipients, ccRecipients, bccRecipients, body, attachments]);
  return {
    id,
    text: bodyOf(message).text,
    version: createHash('sha256').update(content).digest('hex'),
    url: message.webLink,
    etag: message['@odata.etag'],
    mark: markOf(message),
    subject: subject ?? '',
    recipients: [...toRecipients, ...ccRecipients, ...bccRecipients].map(({ address }) => address),
    hasAttachments: attachments.length > 0,
  };
}

export function drafts(session: Session): Drafts<Draft> {
  const { api } = session;

  /** Exchange may reshape what it stores, so the version comes from reading the draft back. */
  async function saved(writing: Promise<unknown>): Promise<Draft> {
    const { id } = await api.write(Saved, writing);
    const draft = await readDraft(session, id).catch(() => undefined);
    if (!draft) throw api.error(unconfirmed(api.host));
    return draft;
  }

  return {
    read: (id) => readDraft(session, id),

    async repliesTo(id) {
      const original = await unlessGone(readMessage(session, id));
      const messages = original ? await readConversation(session, original.conversationId) : [];
      const own = messages.filter((message) => message.isDraft && markOf(message));
      return (await readEach(own, (each) => readDraft(session, each))).filter((draft) => draft !== undefined);
    },

    async create(effect, key) {
      const body = JSON.stringify({ message: fieldsOf(effect, key) });
      await readMessage(session, effect.message);
      return saved(api.send({ method: 'POST', url: `${ME}${pathOf(effect.message)}/createReply`, body }));
    },

    async rewrite(way, { id, etag }, effect, key) {
      // The condition also stops the write if the draft has been sent since it was read.
      const request = { method: 'PATCH', url: ME + pathOf(id), headers: { 'if-match': etag } };
      return saved(way.send({ ...request, body: JSON.stringify(fieldsOf(effect, key)) })).catch(
        (error: unknown) => {
          throw hasStatus(error, 404, 409, 412) ? draftChanged(api) : error;
        },
      );
    },
  };
}

function fieldsOf(effect: EffectOf<'mail.draft'>, key: string): GraphMessage {
  const { to, subject, body } = checkDraft(effect);
  return {
    subject,
    toRecipients: to.map((emailAddress) => ({ emailAddress })),
    body: { contentType: 'text', content: body },
    singleValueExtendedProperties: [{ id: DRAFT_MARK, value: keyMark(key) }],
  };
}
