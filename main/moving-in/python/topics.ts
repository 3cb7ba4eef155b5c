import { t } from '../../../core/i18n/index.ts';
import { clip } from '../../../core/text/plain.ts';
import { placeholderNote, type Conversion } from './accounts.ts';
import type { Part } from './parts.ts';
import { isPlaceholder, type OldTopic } from './shapes.ts';

const LONGEST_NAME = 100;
const LONGEST_BRIEF = 500;

/** A loop reports all of its topics to the same channels, so each Slack bundle gets a loop. */
export function topicsParts(conversion: Conversion): Part[] {
  const carried = conversion.files.topics.filter((topic) => {
    const why = obstacle(topic);
    if (why) conversion.leaveOut(`topics.json: ${topic.name}`, why);
    return !why;
  });
  return [...Map.groupBy(carried, ({ slack_bundle }) => slack_bundle)].map(([bundle, old]) => {
    const topics = old.map(({ name, label, brief }) => ({ name: clip(label || name, LONGEST_NAME), brief }));
    const long = topics.filter(({ brief }) => brief.length > LONGEST_BRIEF);
    return {
      suffix: bundle,
      bundle,
      use: [],
      settings: { topics: topics.map(({ name, brief }) => ({ name, notable: clip(brief, LONGEST_BRIEF) })) },
      instructions: long.map(({ name, brief }) => `## ${name}\n\n${brief}`),
      notes: [
        ...topics.map(({ name }) => t('Topic: {{name}}', { name })),
        ...long.map(({ name }) =>
          t('The brief of “{{name}}” is long, so all of it goes into the instructions.', { name }),
        ),
      ],
    };
  });
}

function obstacle({ name, brief, enabled }: OldTopic): string | undefined {
  if (!enabled) return t('It was turned off.');
  if (!brief) return t('“{{name}}” is missing.', { name: 'brief' });
  return isPlaceholder(name) || /^<[^<>]+>$/.test(brief) ? placeholderNote() : undefined;
}
