import { z } from 'zod';
import type { ChatPlace } from '../../core/capabilities/chat.ts';
import { toProblem } from '../../core/problem.ts';
import { ownAddress } from '../chat/addresses.ts';
import type { Draft, Pen, TextFile } from '../chat/writer.ts';
import { createTransport } from '../http/transport.ts';
import type { History } from './history.ts';
import { linkTo, REACTIONS, TAG_PREFIX } from './messages.ts';
import { unless } from './refusals.ts';
import type { Session } from './session.ts';
import { toMrkdwn } from './text.ts';

const SECTION_LIMIT = 3000;

const Posted = z.object({ ts: z.string() });
const Ticket = z.object({ file_id: z.string(), upload_url: z.string() });

export function slackPen(session: Session, history: History): Pen {
  const { api, write } = session;

  /** Nobody sees a file until it is shared, so an upload with no answer can simply be tried again. */
  async function upload({ name, text }: TextFile): Promise<{ id: string }> {
    try {
      const asking = api.files.getUploadURLExternal({ filename: name, length: Buffer.byteLength(text) });
      const ticket = await write(Ticket, asking);
      const url = ownAddress(ticket.upload_url, session.home, session.transport);
      const form = new FormData();
      form.set('file', new File([text], name));
      const store = createTransport(session.context, { base: url.origin + url.search });
      await store.send({ method: 'POST', url: url.href, form });
      return { id: ticket.file_id };
    } catch (error) {
      const problem = toProblem(error);
      throw problem.kind === 'unconfirmed'
        ? session.transport.error({ ...problem, kind: 'unavailable' })
        : error;
    }
  }

  return {
    fits: (text) => toMrkdwn(text).length <= SECTION_LIMIT,
    read: (place) => history.thread(place),
    async post(place, draft) {
      const { channel } = place;
      const me = await session.me();
      const thread_ts = threadOf(place);
      const message = { channel, thread_ts, ...worded(draft), unfurl_links: false, unfurl_media: false };
      const { ts } = await write(Posted, api.chat.postMessage(message));
      return { reference: ts, url: linkTo(me, channel, ts, thread_ts) };
    },
    // Previews cannot be turned off for the words that go with a file, so those are only its name.
    async share(place, tag, files) {
      const uploaded: { id: string }[] = [];
      for (const file of files) uploaded.push(await upload(file));
      const { blocks } = worded({ text: files.map(({ name }) => name).join(', '), tag });
      const sharing = { files: uploaded, channel_id: place.channel, thread_ts: threadOf(place), blocks };
      await write(z.unknown(), api.apiCall('files.completeUploadExternal', sharing));
    },
    async edit({ channel }, ts, draft) {
      await write(Posted, api.chat.update({ channel, ts, ...worded(draft) }));
    },
    async react({ channel }, timestamp, state) {
      const adding = api.reactions.add({ channel, timestamp, name: REACTIONS[state] });
      await write(z.unknown(), adding).catch(unless('already_reacted'));
    },
  };
}

function threadOf({ channel, thread }: ChatPlace): string | undefined {
  return thread === channel ? undefined : thread;
}

/** Without `verbatim`, Slack turns a plain @here into a mention. */
function worded({ text: plain, tag }: Draft) {
  const text = toMrkdwn(plain);
  const section = {
    type: 'section',
    block_id: TAG_PREFIX + tag,
    text: { type: 'mrkdwn', text, verbatim: true },
  };
  return { text, blocks: [section] };
}
