import { parseOpml } from 'feedsmith';
import { z } from 'zod';
import { t } from '../i18n/index.ts';
import { fail } from '../problem.ts';
import { feedAddress } from './address.ts';
import { feedsOnLines, listReadBy, notAnAddress, visibleText } from './list.ts';

const OPML =
  /(?:<\?xml[^<>]*>[^<]*)?(?:<!(?:--[^]{0,2000}?--|doctype[^<>]*)>\s*){0,5}<opml\b[^]*?(?:<\/opml\s*>|$)/gi;

const Outline = z.object({
  type: z.string().optional(),
  xmlUrl: z.string().optional(),
  htmlUrl: z.string().optional(),
  url: z.string().optional(),
  get outlines() {
    return z.array(Outline).optional();
  },
});
type Outline = z.infer<typeof Outline>;

export const FeedListWithOpml = listReadBy(readFeedList);

/** Reads lines of addresses, OPML, or both. */
export function readFeedList(given: string): string[] {
  const text = visibleText(given);
  const imported: string[] = [];
  const rest = text.replace(OPML, (document, at: number) => {
    imported.push(...fromOpml(document, () => lineAt(text, at)));
    // Its line ends stay, so that the lines after it keep their numbers.
    return document.replace(/[^\n]/g, '');
  });
  return feedsOnLines(rest, imported);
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

/** The addresses in an OPML document, from folders at any depth. Undefined when it cannot be read. */
function addressesInOpml(document: string): string[] | undefined {
  try {
    return addressesIn(Outline.parse(parseOpml(document).body ?? {}));
  } catch {
    return /<outline\b/i.test(document) ? undefined : [];
  }
}

function addressesIn({ type = '', xmlUrl, htmlUrl, url, outlines = [] }: Outline): string[] {
  // An entry that is marked as a feed but names only its site still leads to the feed, by discovery.
  const own = xmlUrl ?? (/^(?:rss|atom)$/i.test(type) ? (url ?? htmlUrl) : undefined);
  return [...(own ? [own] : []), ...outlines.flatMap(addressesIn)];
}

function lineAt(text: string, index: number): number {
  return text.slice(0, index).split('\n').length;
}
