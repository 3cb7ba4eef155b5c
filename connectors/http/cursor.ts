import { listTooLong } from './problems.ts';
import type { Transport } from './transport.ts';

const MAX_PAGES = 200;

export interface CursorPage<Entry> {
  readonly entries: readonly Entry[];
  /** Absent on the last page. */
  readonly next?: string | null;
}

/** All of a list whose pages each name the next. One that has no end is an error, never a shorter list. */
export async function readByCursor<Entry>(
  { transport, host }: { readonly transport: Transport; readonly host: string },
  load: (cursor: string | undefined) => Promise<CursorPage<Entry>>,
): Promise<Entry[]> {
  const all: Entry[] = [];
  const seen = new Set<string>();
  for (let cursor: string | undefined; ;) {
    const { entries, next } = await load(cursor);
    all.push(...entries);
    if (!next) return all;
    if (seen.has(next) || seen.size + 1 === MAX_PAGES) throw transport.error(listTooLong(host));
    seen.add(next);
    cursor = next;
  }
}
