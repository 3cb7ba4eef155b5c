import type { z } from 'zod';
import type { Session } from './session.ts';

/** The start of a list that may be too long to read to its end. */
export async function readUpTo<Item>(
  { read }: Session,
  shape: z.ZodType<Item>,
  { most, perPage }: { most: number; perPage: number },
  call: (paging: { page: number; perPage: number }) => Promise<unknown>,
): Promise<{ items: Item[]; isCut: boolean }> {
  const items: Item[] = [];
  for (let page = 1; items.length <= most; page++) {
    const more = await read(shape.array(), call({ page, perPage }));
    items.push(...more);
    if (more.length < perPage) break;
  }
  return { items: items.slice(0, most), isCut: items.length > most };
}
