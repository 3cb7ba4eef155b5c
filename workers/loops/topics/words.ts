import { withoutAddresses } from '../../../core/text/addresses.ts';
import { clip, clippedLine, fold, stripControls } from '../../../core/text/plain.ts';

const LONGEST_QUERY = 300;
const MARKDOWN_LINK = /\[([^[\]]*)\]\([^()\s]*\)/g;

/** A model's words on one line. Of a Markdown link only the label stays. */
export function prose(text: string, limit: number): string {
  return withoutAddresses(stripControls(clip(text, 10 * limit)).replace(MARKDOWN_LINK, '$1'), limit);
}

/** Those not yet made. The same words in another order, case or punctuation are the same query. */
export function newQueries(wanted: readonly string[], made: readonly string[]): string[] {
  const seen = new Set(['', ...made.map(gist)]);
  const fresh: string[] = [];
  for (const text of wanted) {
    const query = clippedLine(text, LONGEST_QUERY);
    if (!seen.has(gist(query))) fresh.push(query);
    seen.add(gist(query));
  }
  return fresh;
}

function gist(query: string): string {
  return [...new Set(fold(query).match(/[\p{L}\p{M}\p{N}+#]+(?:\.\d+)*/gu))].toSorted().join(' ');
}
