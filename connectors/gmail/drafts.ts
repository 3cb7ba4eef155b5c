import { z } from 'zod';
import { unlessGone } from '../../core/problem.ts';
import { addressesIn, headerValue, KEY_HEADER, readEnvelope } from '../mail/headers.ts';
import { answering, composeReply, replacing, type Reply } from '../mail/reply.ts';
import { readEach, readList } from '../office/lists.ts';
import type { Drafts, StoredDraft } from '../office/writer.ts';
import { bodyOf, isDiscarded, Message, readMessage, WITH_TEXT } from './messages.ts';
import { ME, PAGE_SIZE, type Session } from './session.ts';

/** Gmail starts a new thread for a reply whose subject it does not match, so the newest drafts are looked at too. */
const NEWEST_DRAFTS = 3;

const Entry = z.object({ id: z.string(), message: z.object({ id: z.string(), threadId: z.string() }) });
type Entry = z.infer<typeof Entry>;
const Listed = z
  .object({ drafts: z.array(Entry).default([]), nextPageToken: z.string().optional() })
  .transform(({ drafts, nextPageToken }) => ({ items: drafts, next: nextPageToken }));

interface Draft extends StoredDraft {
  readonly message: Message;
}

export function listDrafts({ api, users, read }: Session): Promise<Entry[]> {
  return readList(api, (pageToken) =>
    read(Listed, users.drafts.list({ ...ME, maxResults: PAGE_SIZE, pageToken })),
  );
}

export async function readDraft(session: Session, id: string): Promise<Draft | undefined> {
  // Asked for first, so that the draft is the last thing read before it is rewritten.
  await session.owner();
  const call = session.users.drafts.get({ ...ME, id, ...WITH_TEXT });
  const draft = await unlessGone(session.read(z.object({ message: Message }), call));
  if (!draft?.message.labelIds.includes('DRAFT') || isDiscarded(draft.message)) return undefined;
  const { headers } = draft.message.payload;
  const { text, attachments } = await bodyOf(session, draft.message);
  return {
    ...(await placeOf(session, { id, ...draft })),
    text,
    message: draft.message,
    mark: headerValue(headers, KEY_HEADER),
    subject: readEnvelope(headers).subject,
    recipients: ['To', 'Cc', 'Bcc']
      .flatMap((name) => addressesIn(headerValue(headers, name)))
      .map(({ address }) => address),
    hasAttachments: attachments.length > 0,
  };
}

/** Every save gives a draft a new message, so that message's id is its version. */
async function placeOf({ link }: Session, { id, message }: Entry): ReturnType<Drafts<StoredDraft>['create']> {
  return { id, version: message.id, url: await link(`drafts?compose=${message.id}`) };
}

async function bodyFor(
  threadId: string,
  reply: Reply,
): Promise<{ message: { threadId: string; raw: string } }> {
  return { message: { threadId, raw: (await composeReply(reply)).toString('base64url') } };
}

export function drafts(session: Session): Drafts<Draft> {
  return {
    read: (id) => readDraft(session, id),

    async repliesTo(id) {
      const original = await unlessGone(readMessage(session, id));
      const listed = await listDrafts(session);
      const near = listed.filter(
        ({ message }, at) => message.threadId === original?.threadId || at < NEWEST_DRAFTS,
      );
      return (await readEach(near, (each) => readDraft(session, each))).filter(
        (draft) => draft !== undefined,
      );
    },

    async create(draft, key) {
      const { threadId, payload } = await readMessage(session, draft.message);
      const [address, senders] = [await session.owner(), await session.senders()];
      const main = senders.find((sender) => sender.address === address) ?? { name: '', address };
      const requestBody = await bodyFor(threadId, {
        ...answering(payload.headers, main, senders),
        draft,
        key,
      });
      return placeOf(
        session,
        await session.write(Entry, session.users.drafts.create({ ...ME, requestBody })),
      );
    },

    // Gmail has no conditional update, so no request may come between reading the draft and this one.
    async rewrite(api, { id, message }, draft, key) {
      const requestBody = await bodyFor(message.threadId, {
        ...replacing(message.payload.headers),
        draft,
        key,
      });
      const call = session.usersOn(api).drafts.update({ ...ME, id, requestBody });
      return placeOf(session, await session.write(Entry, call));
    },
  };
}
