import { rssOf, startFeedSite } from '../../e2e/stand-ins/feeds.ts';
import { describeFeeds } from '../testing/contracts/feeds.ts';
import { openAccount, stopAfterTest } from '../testing/open.ts';

describeFeeds('rss', async () => {
  const site = await stopAfterTest(startFeedSite());
  const urls = [`${site.origin}/0`, `${site.origin}/1`];
  return {
    open: (effects) => openAccount('rss', { urls }, undefined, { effects }),
    publish: (feed, title, posts) => site.put(`/${feed}`, rssOf(title, posts)),
  };
});
