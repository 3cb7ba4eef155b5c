import { z } from 'zod';
import { field, LongText } from '../../../core/fields.ts';
import { phrase } from '../../../core/i18n/index.ts';
import type { LoopManifest } from '../../../core/manifests.ts';

export const RssLoopSettings = z.strictObject({
  interests: field(LongText.default(''), {
    kind: 'long-text',
    label: phrase('Your interests'),
    help: phrase('What you want to read about, and what you do not, in your own words.'),
    example: phrase('Database internals and compilers. No funding news.'),
  }),
  picks: field(z.int().min(1).max(50).default(10), {
    kind: 'number',
    label: phrase('Entries in a digest'),
    advanced: true,
  }),
  maxEntries: field(z.int().min(10).max(2000).default(200), {
    kind: 'number',
    label: phrase('Entries scored in one run'),
    help: phrase('Feeds share them evenly, and each gets at least one. The digest counts the rest.'),
    advanced: true,
  }),
});
export type RssLoopSettings = z.infer<typeof RssLoopSettings>;

export const rss: LoopManifest<typeof RssLoopSettings> = {
  kind: 'rss',
  name: phrase('Feed digest'),
  summary: phrase(
    'Reads your feeds and sends the ten entries that best fit your interests, each with a reason.',
  ),
  needs: ['feeds'],
  mode: 'sealed',
  effects: [],
  passingKeys: [''],
  defaultSchedule: '0 8 * * *',
  settings: RssLoopSettings,
};
