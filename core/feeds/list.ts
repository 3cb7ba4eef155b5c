import { z } from 'zod';
import { t } from '../i18n/index.ts';
import { describeProblem, fail, toProblem } from '../problem.ts';
import { clip, stripControls } from '../text/plain.ts';
import { LARGEST_SAVED_TEXT } from '../text/saved-text.ts';
import { feedAddress, startsWithHost } from './address.ts';

export const MOST_FEEDS = 2000;
/** Comments and repeats count too. */
const MOST_LINES = 20_000;
const LONGEST_LINE = 200_000;
/** Longer than any address that is taken. */
const LONGEST_WORD = 4000;

const INVISIBLE = /[\u00ad\u200b-\u200f\u2060]/g;
const COMMENT = /(?:^|\s)#.*|^\s*\/\/\s.*/;
const MEANT_AS_ADDRESS = /\/\/|\.\w{2,20}\//;
const MARKDOWN_LINK = /\[[^[\]]*\]\(((?:(?!\]\()\S)+)\)/g;

const Pasted = z.string().max(LARGEST_SAVED_TEXT, { error: () => t('The list is over 2 MB.') });

/** A list in one text or several, as one that `read` has made clean. */
export function listReadBy(read: (text: string) => string[]): z.ZodType<string[], string | string[]> {
  return z.union([Pasted, z.array(Pasted).max(MOST_LINES)]).transform((given, context) => {
    try {
      return read([given].flat().join('\n'));
    } catch (error) {
      context.addIssue({ code: 'custom', message: describeProblem(toProblem(error)) });
      return z.NEVER;
    }
  });
}

/** Feeds as they were typed, pasted or saved. OPML needs an XML parser, and has `opml.ts`. */
export const FeedList = listReadBy((text) => feedsOnLines(visibleText(text)));

export function visibleText(given: string): string {
  if (given.length > LARGEST_SAVED_TEXT) fail('invalid', t('The list is over 2 MB.'));
  return stripControls(given.replace(/[\u0085\u2028\u2029]/g, '\n')).replace(INVISIBLE, '');
}

/** The addresses on these lines, and then the others. Fails naming the line that it cannot understand. */
export function feedsOnLines(text: string, others: readonly string[] = []): string[] {
  const feeds = [...new Set([...text.split('\n').flatMap((line, at) => fromLine(line, at + 1)), ...others])];
  if (feeds.length === 0)
    fail('invalid', t('Enter at least one feed’s address, or an OPML file that lists some.'));
  if (feeds.length <= MOST_FEEDS) return feeds;
  return fail(
    'invalid',
    t('An account holds up to {{most}} feeds, and this list has {{count}}.', {
      most: MOST_FEEDS,
      count: feeds.length,
    }),
    {
      fix: t('Split it between two accounts.'),
    },
  );
}

function fromLine(line: string, number: number): string[] {
  if (line.length > LONGEST_LINE) notAnAddress(line, number);
  const words = line
    .replace(COMMENT, '')
    .replace(MARKDOWN_LINK, ' $1 ')
    .split(/[\s，；、]+/)
    .flatMap(splitJoined)
    .map(bare)
    .filter(Boolean);
  const first = words.findIndex((word) => MEANT_AS_ADDRESS.test(word) || feedAddress(word));
  // Words before an address are its title. After one, they may be the rest of it, so they are not passed over.
  const titled = first > 0 && (words[first]?.includes('/') || /^\s*\d+[.)]\s/.test(line));
  return words
    .slice(titled ? first : 0)
    .map((word) => feedAddress(word) ?? notAnAddress(first < 0 ? line : word, number));
}

/** Addresses may hold commas and semicolons themselves, so one divides only where another address starts. */
function splitJoined(word: string): string[] {
  const words: string[] = [];
  for (const piece of word.split(/(?=[,;|])/)) {
    const [last = '', next] = [words.at(-1), bare(piece)];
    const startsAnother =
      /^[a-z]+:(?:\/\/|https?:)/i.test(next) || (startsWithHost(next) && !last.includes('?'));
    const endsHere = !/[^/]\/(?!\/)/.test(last.replace('://', '')) || /["”]$/.test(last);
    if (last.length > LONGEST_WORD) return [word];
    if (startsAnother || endsHere) words.push(piece);
    else words[words.length - 1] = last + piece;
  }
  return words;
}

/** Without the bullets, quotes and punctuation that stand around an address. */
function bare(word: string): string {
  const inner = /[^-*•,;|"'`“‘<(](?:.*[^,;|"'`”’>。])?/s.exec(word)?.[0] ?? '';
  return inner.includes('(') ? inner : inner.replace(/\)$/, '');
}

export function notAnAddress(text: string, line: number): never {
  if (/:\/\/[^/\s]*@/.test(text)) {
    fail(
      'invalid',
      t('The address on line {{line}} holds a name or a password, which Loop X does not send.', { line }),
    );
  }
  const isFile = /^(?:file:|[@~.]?\/|[^/]+$)/.test(text) && /\.(?:opml|xml|txt|csv)\s*$/i.test(text);
  return fail(
    'invalid',
    t('“{{text}}” on line {{line}} is not a web address.', { text: clip(text.trim(), 80), line }),
    {
      fix: isFile
        ? t('To read a file, choose Import in the form or run “loopx feeds import”.')
        : t('Write it like https://example.com/feed.xml, or start the line with # to skip it.'),
    },
  );
}
