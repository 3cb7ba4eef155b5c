import { describe, expect, test } from 'vitest';
import type { Hit } from '../../../e2e/stand-ins/tavily.ts';
import { problemOf } from '../open.ts';
import type { World } from './world.ts';

export interface SearchWorld extends World {
  /** From now on, whatever answers the searches fails. */
  breakDown(): void;
}

const hit = (number) => ({
  title: `发布 ${number}`,
  url: `https://news.example/${number}`,
  content: `Part ${number}.`,
});

/** What every web search promises. `start` gives a service that finds these hits. */
export function describeSearch(type: string, start: (hits: readonly Hit[]) => Promise<SearchWorld>): void {
  async function setUp(hits) {
    const world = await start(hits);
    const { search } = await world.open([]);
    return { world, search: (limit = 5) => search.search('release', { days: 7, limit }) };
  }

  describe(`search on ${type}`, () => {
    test('gives the best results up to the limit', async () => {
      const { search } = await setUp([1, 2, 3].map(hit));
      expect(await search(2)).toEqual(
        [1, 2].map(hit).map(({ content, ...rest }) => ({ ...rest, snippet: content })),
      );
    });

    test('keeps only web pages, each with its title on one line', async () => {
      const { search } = await setUp([
        { ...hit(1), url: 'ftp://news.example/1' },
        { ...hit(2), title: 'Two\n lines' },
      ]);
      expect(await search()).toMatchObject([{ title: 'Two lines', url: hit(2).url }]);
    });

    test('finding nothing differs from failing', async () => {
      const { world, search } = await setUp([]);
      expect(await search()).toEqual([]);
      world.breakDown();
      expect(await problemOf(search())).toMatchObject({ account: 'work', fix: expect.any(String) });
    });
  });
}
