import { unlessGone } from '../../core/problem.ts';
import { ME } from '../graph/session.ts';
import { hasStatus } from '../http/problems.ts';
import type { Labels } from '../office/writer.ts';
import { pathOf, readMessage, type Message } from './messages.ts';
import { Saved, type Session } from './session.ts';

const MOST_TRIES = 3;

const has = ({ categories }: Message, label: string): boolean =>
  categories.some((name) => name.toLowerCase() === label.toLowerCase());

/** Graph replaces a message's whole list, so the write holds only if the message is still as it was read. */
export function categories(session: Session): Labels {
  const { api } = session;
  return {
    async add({ message: id, label }) {
      for (let tries = 1; ; tries++) {
        const message = await readMessage(session, id);
        if (has(message, label)) return { url: message.webLink };
        try {
          const body = JSON.stringify({ categories: [...message.categories, label] });
          const headers = { 'if-match': message['@odata.etag'] };
          await api.write(Saved, api.send({ method: 'PATCH', url: ME + pathOf(id), headers, body }));
          return { url: message.webLink };
        } catch (error) {
          if (!hasStatus(error, 409, 412) || tries === MOST_TRIES) throw error;
        }
      }
    },

    async find({ message: id, label }) {
      const message = await unlessGone(readMessage(session, id));
      return message && has(message, label) ? { url: message.webLink } : undefined;
    },
  };
}
