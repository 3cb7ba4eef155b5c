import { z } from 'zod';
import { unlessGone } from '../../core/problem.ts';
import { hasStatus } from '../http/problems.ts';
import type { Labels } from '../office/writer.ts';
import { readMessage } from './messages.ts';
import { ME, type Session } from './session.ts';

const Saved = z.object({ id: z.string() });
const Listed = z.object({ labels: z.array(Saved.extend({ name: z.string() })).default([]) });

export function labels(session: Session): Labels {
  const { users, read, write, link } = session;

  /** To Gmail, names that differ in letter case, or in a dash for a space, are one name. */
  async function idOf(name: string): Promise<string | undefined> {
    const folded = (text: string): string => text.toLowerCase().replaceAll('-', ' ');
    const listed = await read(Listed, users.labels.list(ME));
    return listed.labels.find((label) => folded(label.name) === folded(name))?.id;
  }

  async function create(name: string): Promise<string> {
    try {
      return (await write(Saved, users.labels.create({ ...ME, requestBody: { name } }))).id;
    } catch (error) {
      const madeMeanwhile = hasStatus(error, 400, 409) && (await idOf(name));
      if (madeMeanwhile) return madeMeanwhile;
      throw error;
    }
  }

  return {
    async add({ message, label }) {
      // Read first: nothing may fail between a stored write and its result.
      const url = await link(`all/${message}`);
      const addLabelIds = [(await idOf(label)) ?? (await create(label))];
      await write(Saved, users.messages.modify({ ...ME, id: message, requestBody: { addLabelIds } }));
      return { url };
    },

    async find({ message, label }) {
      const id = await idOf(label);
      const found = id && (await unlessGone(readMessage(session, message)))?.labelIds.includes(id);
      return found ? { url: await link(`all/${message}`) } : undefined;
    },
  };
}
