import { z } from 'zod';
import { describeFields, field, ShortText } from '../../../core/fields.ts';
import { phrase, t } from '../../../core/i18n/index.ts';
import type { LoopManifest } from '../../../core/manifests.ts';
import { fold } from '../../../core/text/plain.ts';

export const MOST_TOPICS = 50;

const Topic = z.strictObject({
  name: field(z.string().trim().min(1).max(100), {
    kind: 'text',
    label: phrase('Topic'),
    example: 'PostgreSQL',
  }),
  notable: field(ShortText.min(1), {
    kind: 'long-text',
    label: phrase('What counts as notable'),
    help: phrase('One sentence, such as “New releases and security fixes, but no tutorials.”'),
  }),
});
export type Topic = z.infer<typeof Topic>;

const Topics = z
  .array(Topic)
  .min(1, { error: () => t('Add at least one topic.') })
  .max(MOST_TOPICS)
  .superRefine((topics, context) => {
    const names = topics.map(({ name }) => fold(name));
    const again = names.findIndex((name, index) => names.indexOf(name) < index);
    if (again < 0) return;
    context.addIssue({ code: 'custom', message: t('Another topic has this name.'), path: [again, 'name'] });
  });

/** A host as people paste it, which is often a whole address. */
const Host = ShortText.transform(
  (text) => URL.parse(text.includes('://') ? text : `http://${text}`)?.host ?? '',
).refine((host) => host !== '', { error: () => t('Enter a host name such as wiki.example.com.') });

export const TopicsSettings = z.strictObject({
  topics: field(Topics, {
    kind: 'list',
    label: phrase('Topics'),
    help: phrase('Names and sentences go to a search service, so keep secrets out of them.'),
    fields: describeFields(Topic),
  }),
  privateHosts: field(z.array(Host).max(100).default([]), {
    kind: 'lines',
    label: phrase('Private sites that may be read'),
    help: phrase(
      'Loop X opens cited pages only on the public internet, and on these hosts. One on each line.',
    ),
    advanced: true,
  }),
});

export const topics: LoopManifest<typeof TopicsSettings> = {
  kind: 'topics',
  name: phrase('Topic monitor'),
  summary: phrase('Searches the web for news on your topics, checks what it missed, and cites every claim.'),
  needs: [],
  accepts: ['search'],
  mode: 'research',
  effects: [],
  passingKeys: [''],
  defaultSchedule: '0 8 * * *',
  settings: TopicsSettings,
};
