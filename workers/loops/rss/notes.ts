import { z } from 'zod';
import { shortHash } from '../../../connectors/short-hash.ts';
import type { FeedEntry } from '../../../core/capabilities/feeds.ts';
import type { Turn } from '../../runtime/loop.ts';

const MARK_LENGTH = 12;
/** Entries that have left their feed are remembered too, since caches and edits can bring them back. */
const MOST_GONE = 300;
/** An account's feeds are spread over this many notes, so the largest account stays within a note's limit. */
const SHELVES = 32;

const FeedNote = z.object({
  title: z.string(),
  validators: z.object({ source: z.string(), etag: z.string(), lastModified: z.string() }).partial(),
  /** Marks, end to end and newest first. */
  seen: z.string(),
});
export type FeedNote = z.infer<typeof FeedNote>;

const Shelf = z.record(z.string(), FeedNote);
type Shelf = z.infer<typeof Shelf>;

export interface AccountNotes {
  of(feed: string): FeedNote | undefined;
  /** The loop's notes that must change, by name, for the account to know of exactly these feeds. */
  changes(next: ReadonlyMap<string, FeedNote>): Record<string, Shelf | null>;
}

/** A short stand-in for a text, for remembering that it was met. */
export function markOf(text: string): string {
  return shortHash(text, MARK_LENGTH);
}

export function marksIn(note: FeedNote | undefined): Set<string> {
  return new Set(note?.seen.match(new RegExp(`.{${MARK_LENGTH}}`, 'g')));
}

/** A feed's `seen` once these, its present entries, have been dealt with. */
export function seenAfter(note: FeedNote | undefined, entries: readonly FeedEntry[]): string {
  // A feed that is empty for a moment must not make all of its entries new again.
  if (entries.length === 0) return note?.seen ?? '';
  const present = new Set(entries.map(({ id }) => markOf(id)));
  const earlier = marksIn(note);
  const gone = [...earlier].filter((mark) => !present.has(mark));
  return [...present, ...gone.slice(0, Math.max(MOST_GONE, earlier.size - present.size))].join('');
}

export async function openNotes(turn: Pick<Turn, 'recall'>, account: string): Promise<AccountNotes> {
  const names = Array.from({ length: SHELVES }, (_, index) => `feeds/${account}/${index}`);
  const shelves = await Promise.all(names.map(async (name) => (await turn.recall(name, Shelf)) ?? {}));
  const shelfOf = (mark: string): number => Number.parseInt(mark, 16) % SHELVES;

  return {
    of: (feed) => shelves[shelfOf(markOf(feed))]?.[markOf(feed)],
    changes(next) {
      const marked = [...next].map(([feed, note]) => [markOf(feed), note] as const);
      const byShelf = Map.groupBy(marked, ([mark]) => shelfOf(mark));
      const changed = names.flatMap((name, index) => {
        const notes = byShelf.get(index);
        const shelf = Object.fromEntries(notes ?? []);
        return JSON.stringify(shelf) === JSON.stringify(shelves[index])
          ? []
          : [[name, notes ? shelf : null] as const];
      });
      return Object.fromEntries(changed);
    },
  };
}
