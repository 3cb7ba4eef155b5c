import { describe, expect, test } from 'vitest';
import type { Post } from '../../../e2e/stand-ins/feeds.ts';
import type { World } from './world.ts';

/** The account follows two feeds, and neither exists yet. */
export interface FeedsWorld extends World {
  /** Replaces all that the first or the second feed holds. */
  publish(feed: 0 | 1, title: string, posts: readonly Post[]): void;
}

const post = (day) => ({
  guid: `post-${day}`,
  title: `第 ${day} 天`,
  link: `https://blog.example/${day}`,
  summary: '<p>Some <b>news</b>.</p>',
  date: `2026-01-0${day}T09:00:00.000Z`,
});

/** What every reader of feeds promises. */
export function describeFeeds(type: string, start: () => Promise<FeedsWorld>): void {
  async function setUp() {
    const world = await start();
    world.publish(1, 'Blog', [post(1), post(2)]);
    return { world, ...(await world.open([])) };
  }

  describe(`feeds on ${type}`, () => {
    test('entries come newest first as plain text, and a feed that fails costs no other', async () => {
      const { feeds } = await setUp();
      const entries = [post(2), post(1)].map(({ title, link, date }) => ({
        title,
        url: link,
        summary: 'Some news.',
        publishedAt: date,
      }));
      expect(await feeds.read({})).toMatchObject([
        { feed: feeds.addresses[0], problem: { message: expect.any(String) } },
        { feed: feeds.addresses[1], title: 'Blog', entries, omitted: 0 },
      ]);
    });

    test('an unchanged feed says so, and in a changed one the entries keep their ids', async () => {
      const { world, feeds } = await setUp();
      const [, { feed, validators, entries }] = await feeds.read({});
      const again = async () => (await feeds.read({ [feed]: validators }))[1];
      expect(await again()).toEqual({ feed, unchanged: true });

      world.publish(
        1,
        'Blog',
        [3, 2, 1].map((day) => ({ ...post(day), link: `${post(day).link}?visit=2` })),
      );
      const [added, ...kept] = (await again()).entries.map(({ id }) => id);
      expect(kept).toEqual(entries.map(({ id }) => id));
      expect(kept).not.toContain(added);
    });
  });
}
