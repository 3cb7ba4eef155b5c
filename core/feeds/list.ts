import { z } from 'zod';
import { t } from '../i18n/index.ts';
import { describeProblem, fail, toProblem } from '../problem.ts';
import { clip, stripControls } from '../text/plain.ts';
import { LARGEST_SAVED_TEXT } from '../text/saved-text.ts';
import { feedAddress, startsWithHost } from './address.ts';
import { addressesInOpml } from './opml.ts';

export const MOST_FEEDS = 2000;
/** Comments and repeats count too. */
const MOST_LINES = 20_000;
const LONGEST_LINE = 200_000;
/** Longer than any address that is taken. */
const LONGEST_WORD = 4000;

const OPML =
  /(?:<\?xml[^<>]*>[^<]*)?(?:<!(?:--[^]{0,2000}?--|doctype[^<>]*)>\s*){0,5}<opml\b[^]*?(?:<\/opml\s*>|$)/gi;
const INVISIBLE = /[\u00ad\u200b-\u200f\u2060]/g;
const COMMENT = /(?:^|\s)#.*|^\s*\/\/\s.*/;
const MEANT_AS_ADDRESS = /\/\/|\.\w{2,20}\//;
const MARKDOWN_LINK = /\[[^[\]]*\]\(((?:(?!\]\()\S)+)\)/g;

const Pasted = z.string().max(LARGEST_SAVED_TEXT, { error: () => t('The list is over 2 MB.') });

/** Feeds as they were typed, pasted or saved, in one text or several. What comes out is the clean list. */
export const FeedList = z.union([Pasted, z.array(Pasted).max(MOST_LINES)]).transform((given, context) => {
  try {
    return readFeedList([given].flat().join('\n'));
  } catch (error) {
    context.addIssue({ code: 'custom', message: describeProblem(toProblem(error)) });
    return z.NEVER;
  }
});

/** Reads lines of addresses, OPML, or both. Fails naming the line that it cannot understand. */
export function readFeedList(given: string): string[] {
  if (given.length > LARGEST_SAVED_TEXT) fail('invalid', t('The list is over 2 MB.'));
  const text = stripControls(given.replace(/[\u0085\u2028\u2029]/g, '\n')).replace(INVISIBLE, '');
  const imported: string[] = [];
  const rest = text.replace(OPML, (document, at: number) => {
    imported.push(...fromOpml(document, () => lineAt(text, at)));
    // Its line ends stay, so that the lines after it keep their numbers.
    return document.replace(/[^\n]/g, '');
  });
  const feeds = [
    ...new Set([...rest.split('\n').flatMap((line, at) => fromLine(line, at + 1)), ...imported]),
  ];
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

/** `line` is counted only for a message, since counting reads all the text before it. */
function fromOpml(document: string, line: () => number): string[] {
  const addresses = /<\/opml\s*>$/i.test(document) ? addressesInOpml(document) : undefined;
  if (!addresses) {
    fail('invalid', t('The OPML that starts on line {{line}} is cut short or damaged.', { line: line() }), {
      fix: t('Export it again, and give all of it.'),
    });
  }
  return addresses.map((text) => {
    const place = (): number => Math.max(0, document.indexOf(text.replace(/&.*/s, '')));
    return feedAddress(text) ?? notAnAddress(text, line() - 1 + lineAt(document, place()));
  });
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

function notAnAddress(text: string, line: number): never {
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

function lineAt(text: string, index: number): number {
  return text.slice(0, index).split('\n').length;
}
