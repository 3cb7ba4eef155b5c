import { z } from 'zod';
import { FeedList } from '../../core/feeds/list.ts';
import { field } from '../../core/fields.ts';
import { phrase } from '../../core/i18n/index.ts';
import type { ConnectorManifest } from '../../core/manifests.ts';

export const RssSettings = z.strictObject({
  urls: field(FeedList, {
    kind: 'pasted-list',
    label: phrase('Addresses'),
    help: phrase('Feeds or their sites, one on each line. You can also paste or import OPML.'),
    example: 'https://example.com/feed.xml',
  }),
});

export const rss: ConnectorManifest<typeof RssSettings> = {
  type: 'rss',
  name: phrase('Feeds'),
  summary: phrase('RSS, Atom and JSON feeds, from a list or from your reader’s OPML export.'),
  capabilities: ['feeds'],
  settings: RssSettings,
  async readerFor({ urls }) {
    if (![urls].flat().some((text) => typeof text === 'string' && text.includes('<'))) return undefined;
    return z.looseObject({ urls: (await import('../../core/feeds/opml.ts')).FeedListWithOpml });
  },
  guide: [
    phrase('Paste the address of each feed. A site’s own address will do, and Loop X finds its feed.'),
    phrase('To move from a feed reader, export your subscriptions there as OPML and import that file.'),
  ],
  routes: [],
  effects: [],
  protection: phrase(
    'Feeds are only read, with no sign-in. None can lead to a private address that you did not enter.',
  ),
};
