import { crc32 } from 'node:zlib';
import type { Database } from 'better-sqlite3';
import { z } from 'zod';

const MOST_TERMS = 8;
/** The runs that changed last are likely to change again, so a search reads their words directly. */
const LEFT_UNINDEXED = 32;
/** No folded text holds a control character, so these two can mean something else in the index. */
const GAP = '\u0001';
const TAG = '\u0002';

const Unindexed = z.object({ seq: z.number(), id: z.string(), loop: z.string(), status: z.string() });

/**
 * The searchable words of each run and item, matched as substrings. A trigram index only narrows down the
 * runs to look at. Most Chinese words have two characters, so it also has each word with gaps between its
 * characters, where one or two of them make a trigram.
 */
export interface SearchTable {
  /** `part` is an item's key, or empty for the run itself. */
  put(run: string, part: string, texts: readonly (string | undefined)[]): void;
  /** Indexes runs that have changed, up to about this many characters. Says whether more wait. */
  index(characters: number): boolean;
}

export function searchTable(db: Database): SearchTable {
  const put = db.prepare('INSERT OR REPLACE INTO search (run, part, words) VALUES (?, ?, ?)');
  const mark = db.prepare('INSERT OR REPLACE INTO unindexed (run) VALUES (?)');
  const unmark = db.prepare('DELETE FROM unindexed WHERE run = ?');
  const oldest = db.prepare(
    `SELECT seq, id, loop, status FROM unindexed CROSS JOIN runs ON id = run
      WHERE mark <= (SELECT mark FROM unindexed ORDER BY mark DESC LIMIT 1 OFFSET ${LEFT_UNINDEXED})
      ORDER BY mark LIMIT 1`,
  );
  const wordsOf = db.prepare('SELECT words FROM search WHERE run = ?').pluck();
  const store = db.prepare('INSERT OR REPLACE INTO trigrams (rowid, text) VALUES (?, ?)');
  const next = () => Unindexed.optional().parse(oldest.get());
  return {
    put(run, part, texts) {
      put.run(run, part, fold(texts.join('\n')));
      mark.run(run);
    },
    index: db.transaction((characters: number) => {
      let run = next();
      for (let left = characters; run && left > 0; run = next()) {
        const words = [...new Set(wordsIn(wordsOf.all(run.id).join(' ')))].join(' ');
        store.run(run.seq, [words, spaced(words), tag(run.loop), tag(run.status)].join(' '));
        unmark.run(run.id);
        left -= words.length;
      }
      return run !== undefined;
    }),
  };
}

export function searchTerms(query: string): string[] {
  return wordsIn(query).slice(0, MOST_TERMS);
}

/** Matches every indexed run that has these terms, this loop and one of these statuses, and perhaps others. */
export function trigramQuery(terms: string[], loop: string | undefined, statuses: readonly string[]): string {
  const all = [...terms.flatMap(trigramsOf), ...(loop === undefined ? [] : [tag(loop)])].map(quoted);
  const anyStatus = statuses.map(tag).map(quoted).join(' OR ');
  return [...all, ...(anyStatus ? [`(${anyStatus})`] : [])].join(' AND ');
}

/** Only as many as cover the term, since each has a list of runs to walk. */
function trigramsOf(term: string): string[] {
  const characters = Array.from(term);
  const { length } = characters;
  if (length < 3) return [length === 1 ? spaced(term) : characters.join(GAP)];
  const starts = Array.from({ length: Math.ceil(length / 3) }, (_, n) => Math.min(3 * n, length - 3));
  return starts.map((start) => characters.slice(start, start + 3).join(''));
}

function quoted(trigram: string): string {
  return `"${trigram.replaceAll('"', '""')}"`;
}

function spaced(text: string): string {
  return GAP + Array.from(text).join(GAP) + GAP;
}

/** One trigram that stands for a name. Two names may share it, which costs only time. */
function tag(name: string): string {
  const sum = crc32(name);
  return TAG + String.fromCharCode(0x100 + (sum & 0xfff), 0x100 + (sum >>> 20));
}

function wordsIn(text: string): string[] {
  return fold(text).split(/\s+/).filter(Boolean);
}

function fold(text: string): string {
  return text
    .toWellFormed()
    .normalize('NFKC')
    .toLowerCase()
    .replace(/\p{Cc}/gu, ' ');
}
