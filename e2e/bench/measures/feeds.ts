import { createScratch, launchApp } from '../../harness/index.ts';
import { postsOf, rssOf, startFeedSite } from '../../stand-ins/feeds.ts';
import type { Measure } from '../measure.ts';
import { longestStall, STALL_GOAL } from '../stall.ts';

const FEEDS = 200;
const ENTRIES = 50;
const PARAGRAPH = `<p>${'Some words of an ordinary post, with <a href="/more">a link</a> &amp; an entity. '.repeat(3)}</p>`;

/** From asking the real app to having every entry back: a worker's start, the downloads and the parsing. */
export const measure: Measure = async () => {
  const scratch = await createScratch();
  try {
    const site = await startFeedSite();
    scratch.defer(() => site.stop());
    const urls = Array.from({ length: FEEDS }, (_, n) => site.put(`/${n}.xml`, feed(`site${n}`)));
    const app = await launchApp(scratch, { hidden: true });
    await app.api('account.add', { id: 'feeds', type: 'rss', settings: { urls } });

    let seconds = 0;
    const stall = await longestStall(app, async () => {
      const start = performance.now();
      const { items, errors } = await app.api('account.peek', { id: 'feeds' });
      seconds = (performance.now() - start) / 1000;
      if (items.length !== FEEDS * ENTRIES)
        throw new Error(`Only ${items.length} entries were read. ${errors[0] ?? ''}`);
    });
    return [
      { name: `Fetch and parse ${FEEDS} feeds of ${ENTRIES} entries (s)`, value: seconds, goal: 5 },
      { name: 'Longest stall of main while feeds are read (ms)', value: stall, goal: STALL_GOAL },
    ];
  } finally {
    await scratch.cleanUp();
  }
};

function feed(name: string): string {
  const date = new Date().toUTCString();
  return rssOf(
    name,
    postsOf(name, ENTRIES).map((post) => ({ ...post, guid: post.link, date, summary: PARAGRAPH.repeat(2) })),
  );
}
