import { z } from 'zod';
import type { SearchResult, WebSearch } from '../../core/capabilities/search.ts';
import type { Connection } from '../../core/connector.ts';
import { t } from '../../core/i18n/index.ts';
import { clippedLine } from '../../core/text/plain.ts';

const TEST_QUERY = 'technology news';
const LONGEST_URL = 2000;

const line = (limit: number) =>
  z
    .string()
    .catch('')
    .transform((text) => clippedLine(text, limit));

const Result = z.object({
  url: z.url({ protocol: /^https?$/ }).max(LONGEST_URL),
  title: line(300),
  content: line(1500),
});

/** Both services list results in this shape. One that is not a web page is left out. */
export const Results = z.array(z.unknown()).transform((entries) =>
  entries.flatMap((entry): SearchResult[] => {
    const { data } = Result.safeParse(entry);
    return data ? [{ title: data.title || data.url, url: data.url, snippet: data.content }] : [];
  }),
);

/** The shortest range that covers this many days. */
export function timeRange(days: number | undefined): 'day' | 'week' | 'month' | 'year' | undefined {
  if (days === undefined || days > 365) return undefined;
  if (days <= 1) return 'day';
  if (days <= 7) return 'week';
  return days <= 31 ? 'month' : 'year';
}

/** An account whose test, and whose peek, is one real search. */
export function searchConnection(address: string, search: WebSearch): Connection {
  const sample = () => search.search(TEST_QUERY, { limit: 5 });
  return {
    search,
    async test() {
      const warnings = (await sample()).length > 0 ? [] : [t('It answers, but a test search found nothing.')];
      return { identity: new URL(address).host, missing: [], warnings };
    },
    peek: async () => ({ items: (await sample()).map(({ title, url }) => ({ title, url })), errors: [] }),
  };
}
