import { z } from 'zod';
import type { ChatChannel, ChatPlace } from '../../core/capabilities/chat.ts';
import { THREAD_LENGTH, type Post } from '../chat/posts.ts';
import { listTooLong } from '../http/problems.ts';
import { postReader, SlackMessage, timeOf, type PostReader } from './messages.ts';
import { unless } from './refusals.ts';
import type { Session } from './session.ts';

const PAGE_SIZE = 200;
const MAX_PAGES = 100;

const Page = z.object({
  messages: z.array(SlackMessage).default([]),
  channels: z.array(z.object({ id: z.string(), name: z.string() })).default([]),
  response_metadata: z.object({ next_cursor: z.string().optional() }),
});
type List = Omit<z.infer<typeof Page>, 'response_metadata'>;

export interface History {
  readonly toPosts: PostReader;
  channels(): Promise<ChatChannel[]>;
  thread(place: ChatPlace): Promise<Post[]>;
  since(channel: string, after: number): Promise<Post[]>;
}

export function openHistory(session: Session): History {
  const { conversations, users } = session.api;
  const toPosts = postReader(session);

  async function list(
    ask: (page: { limit: number; cursor?: string }) => Promise<unknown>,
    isEnough: (messages: SlackMessage[]) => boolean = () => false,
  ): Promise<List> {
    const all: List = { messages: [], channels: [] };
    let cursor: string | undefined;
    for (let pages = 0; pages < MAX_PAGES; pages++) {
      const page = await session.read(Page, ask({ limit: PAGE_SIZE, cursor }));
      all.messages.push(...page.messages);
      all.channels.push(...page.channels);
      cursor = page.response_metadata.next_cursor;
      if (!cursor || isEnough(all.messages)) return all;
    }
    throw session.transport.error(listTooLong(session.home.base.host));
  }

  async function replies(channel: string, ts: string): Promise<SlackMessage[]> {
    const listing = list((page) => conversations.replies({ channel, ts, ...page }));
    return (await listing.catch(unless('thread_not_found')))?.messages ?? [];
  }

  /** Oldest first, and at least a thread's length of them. */
  async function topLevel(channel: string, backTo: number): Promise<SlackMessage[]> {
    const { messages } = await list(
      (page) => conversations.history({ channel, ...page }),
      (found) => found.length >= THREAD_LENGTH && found.some(({ ts }) => timeOf(ts) <= backTo),
    );
    return messages.toReversed();
  }

  return {
    toPosts,
    async channels() {
      const { team_id: workspace } = await session.me();
      const { channels } = await list((page) =>
        users.conversations({ types: 'public_channel,private_channel', exclude_archived: true, ...page }),
      );
      return channels.map((channel) => ({ ...channel, workspace }));
    },
    async thread({ channel, thread }) {
      const all = await (thread === channel ? topLevel(channel, Infinity) : replies(channel, thread));
      return toPosts(channel, distinct(all).slice(-THREAD_LENGTH));
    },
    // Slack lists a reply only under its thread's first message, which may itself be older than `after`.
    async since(channel, after) {
      const top = await topLevel(channel, after);
      const all = [...top];
      for (const { ts, latest_reply: latest } of top)
        if (latest && timeOf(latest) > after) all.push(...(await replies(channel, ts)));
      const fresh = distinct(all).filter(({ ts }) => timeOf(ts) > after);
      return toPosts(channel, fresh);
    },
  };
}

/** A thread's first message heads each of its pages, and a reply can be in the channel as well. */
function distinct(messages: readonly SlackMessage[]): SlackMessage[] {
  return [...new Map(messages.map((message) => [message.ts, message])).values()];
}
