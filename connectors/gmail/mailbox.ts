import type { gmail_v1 } from '@googleapis/gmail';
import { z } from 'zod';
import { SECOND } from '../../core/basics.ts';
import type { Mailbox, MailHeader, MailThread } from '../../core/capabilities/mail.ts';
import { unlessGone } from '../../core/problem.ts';
import { headerValue, KEY_HEADER } from '../mail/headers.ts';
import { readEach, readList } from '../office/lists.ts';
import { oldestFirst, readOldest, searchByPeople } from '../office/mail.ts';
import { listDrafts, readDraft } from './drafts.ts';
import {
  bodyOf,
  headerOf,
  HEADERS_ONLY,
  isDiscarded,
  isDraft,
  Message,
  readMessage,
  WITH_TEXT,
} from './messages.ts';
import { ME, PAGE_SIZE, type Session } from './session.ts';

const Listed = z
  .object({
    messages: z.array(z.object({ id: z.string() })).default([]),
    nextPageToken: z.string().optional(),
  })
  .transform(({ messages, nextPageToken }) => ({ items: messages, next: nextPageToken }));
const Thread = z.object({ messages: z.array(Message).default([]) });

/** Gmail's search counts whole seconds, and leaves the one that is named out. */
const after = (since: string): string => `after:${Math.max(Math.floor(Date.parse(since) / SECOND) - 1, 1)}`;

export function mailbox(session: Session): Mailbox {
  const { api, users, read } = session;
  const header = async (id: string): Promise<MailHeader> => headerOf(session, await readMessage(session, id));

  /** Ids only, newest first. A page of them costs less quota than one message does. */
  const list = (
    query: gmail_v1.Params$Resource$Users$Messages$List,
    enough?: number,
  ): Promise<{ id: string }[]> =>
    readList(
      api,
      (pageToken) => read(Listed, users.messages.list({ ...ME, ...query, maxResults: PAGE_SIZE, pageToken })),
      enough,
    );

  return {
    async addresses() {
      const senders = await session.senders();
      return [...new Set([await session.owner(), ...senders.map(({ address }) => address)])];
    },

    async unread(query) {
      const listed = await list({ labelIds: ['INBOX', 'UNREAD'], q: after(query.since) });
      return readOldest(listed.toReversed(), query, async (id) => {
        const found = await header(id);
        return Date.parse(found.receivedAt) >= Date.parse(query.since) ? found : undefined;
      });
    },

    header,
    body: async (id) => bodyOf(session, await readMessage(session, id, WITH_TEXT)),
    thread: ({ thread }) => readThread(session, thread),

    async draft(id) {
      const draft = await readDraft(session, id);
      return draft && { id, text: draft.text, version: draft.version, url: draft.url };
    },

    withPeople: (addresses, query) =>
      searchByPeople(addresses, query, async (people) => {
        const anyOf = people.flatMap((address) => ['from', 'to', 'cc'].map((role) => `${role}:${address}`));
        // Twice as many, since drafts and near misses are among them.
        const listed = await list({ q: `{${anyOf.join(' ')}} ${after(query.since)}` }, 2 * query.limit + 2);
        const messages = await readEach(listed, (id) => readMessage(session, id));
        return Promise.all(messages.filter((each) => !isDraft(each)).map((each) => headerOf(session, each)));
      }),
  };
}

async function readThread(session: Session, id: string): Promise<MailThread> {
  const thread = await unlessGone(
    session.read(Thread, session.users.threads.get({ ...ME, id, ...HEADERS_ONLY })),
  );
  const kept = thread?.messages.filter((each) => !isDiscarded(each)) ?? [];
  const headers = await Promise.all(
    kept.filter((each) => !isDraft(each)).map((each) => headerOf(session, each)),
  );
  const unsent = kept.filter(isDraft);
  // A thread names a draft's message, which is not the draft's own id.
  const drafts = unsent.length > 0 ? await listDrafts(session) : [];
  return {
    messages: oldestFirst(headers),
    drafts: unsent.map((message) => ({
      id: drafts.find((draft) => draft.message.id === message.id)?.id ?? message.id,
      origin: headerValue(message.payload.headers, KEY_HEADER) ? 'loopx' : 'person',
    })),
  };
}
