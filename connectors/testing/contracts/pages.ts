import { describe, expect, test } from 'vitest';
import { serveOnLoopback } from '../../../e2e/stand-ins/loopback.ts';
import { problemOf, stopAfterTest } from '../open.ts';
import type { Later, World } from './world.ts';

export interface PagesWorld extends World {
  /** Gives the page's address. One that is not `shared` is hidden from the account. */
  addPage(seed: { title: string; paragraphs: readonly string[]; shared: boolean }): Later<string>;
}

/** What every workspace of pages promises. */
export function describePages(type: string, start: () => Promise<PagesWorld>): void {
  async function setUp() {
    const world = await start();
    const { pages } = await world.open([]);
    const add = async (paragraphs, shared = true) =>
      world.addPage({ title: '计划 for Monday', paragraphs, shared });
    return { pages, add };
  }

  describe(`pages on ${type}`, () => {
    test('reads a page’s text in order, past the end of one answer, whatever follows its address', async () => {
      const { pages, add } = await setUp();
      const paragraphs = Array.from({ length: 120 }, (_, at) => `Point ${at}.`);
      const url = await add(paragraphs);
      const page = await pages.pageAt(url);
      expect(page).toMatchObject({ title: '计划 for Monday', url, isCut: false });
      expect(page.text.split(/\n+/).filter(Boolean)).toEqual(paragraphs);
      expect(await pages.pageAt(`${url}?from=mail#part`)).toEqual(page);
    });

    test('a page of any length is cut, and says so', async () => {
      const { pages, add } = await setUp();
      const page = await pages.pageAt(await add(['The start.', ...Array(1000).fill('x'.repeat(2000))]));
      expect(page).toMatchObject({ isCut: true, text: expect.stringMatching(/^The start\./) });
      expect(page.text.length).toBeLessThan(1_000_000);
    });

    test('a hidden page is not found, and another site’s address is left alone', async () => {
      const { pages, add } = await setUp();
      const hidden = await add(['Secret.'], false);
      expect(await problemOf(pages.pageAt(hidden))).toMatchObject({ kind: 'not-found' });

      const elsewhere = await stopAfterTest(serveOnLoopback(() => ({ status: 200 })));
      expect(await pages.pageAt(elsewhere.origin + new URL(await add(['Open.'])).pathname)).toBeUndefined();
      expect(await pages.pageAt('no address')).toBeUndefined();
      expect(elsewhere.requests).toEqual([]);
    });
  });
}
