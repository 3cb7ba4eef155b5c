import { z } from 'zod';
import { Settings } from '../../basics.ts';
import { LongText, ShortText } from '../../fields.ts';
import { t } from '../../i18n/index.ts';
import { LoopConfig } from '../../loop-config.ts';
import { fail } from '../../problem.ts';
import { findSecrets } from '../../text/secrets.ts';
import { PortableProject } from './project.ts';
import { CustomFields } from './settings.ts';

export const FILE_FORMAT = 'loopx-custom-loop';
export const FILE_VERSION = 1;

/** A custom loop as one file. It has no place for an account, a channel, an agent or the way that it writes. */
export const LoopFile = z.strictObject({
  format: z.literal(FILE_FORMAT),
  version: z.literal(FILE_VERSION),
  name: ShortText.optional(),
  schedule: ShortText,
  dailyItems: LoopConfig.shape.dailyItems,
  dailyTokens: LoopConfig.shape.dailyTokens,
  settings: Settings.default({}),
  instructions: LongText.min(1),
});
export type LoopFile = z.infer<typeof LoopFile>;

export const PortableSettings = CustomFields.extend({
  projects: z.array(PortableProject).max(1).default([]),
});

/** No scanner knows every service's tokens, but a command names what it passes. */
const NAMED_SECRET =
  /(?:token|secret|passw(?:or)?d|api[_-]?key|bearer|basic)["']?[\s:=]{1,3}["']?(?=[\w.+/-]{0,200}\d)[\w.+/-]{12}/i;

/** Text that a reader cannot see, or sees in another order than a shell or a model does. */
const UNSEEN = /(?![\n\t])[\p{Cc}\p{Cf}\p{Cs}\p{Default_Ignorable_Code_Point}\p{Zl}\p{Zp}]/u;
/** Emoji and some scripts need one of these after a character. */
const JOINER = /(\P{Default_Ignorable_Code_Point})(?:\ufe0f\u200d?|\u200c|\u200d)/gu;
/** So much blank space that what follows is out of sight. */
const PADDING = /\s{200}|(?:\n[^\S\n]*){10}/;

export function refuseSecrets(file: LoopFile, known: readonly string[]): void {
  const [path] =
    textsIn(file).find(([, text]) => findSecrets(text, known).length > 0 || NAMED_SECRET.test(text)) ?? [];
  if (path === undefined) return;
  fail('refused', t('Nothing was exported, because {{path}} holds what looks like a secret.', { path }), {
    fix: t('Take it out of the loop, and export again.'),
  });
}

/** What the owner accepts must be what they were shown. */
export function refuseUnseen(file: LoopFile): void {
  const texts = textsIn(file);
  const [padded] = texts.find(([, text]) => PADDING.test(text.replaceAll(JOINER, '$1'))) ?? [];
  if (padded !== undefined) {
    fail(
      'invalid',
      t('{{path}} holds so much blank space that what follows may not be seen.', { path: padded }),
      {
        fix: t('Take the blank space out, and read what follows it.'),
        path: padded,
      },
    );
  }
  const [path] =
    texts.find(([, text]) => UNSEEN.test(text.replaceAll('\r\n', '\n').replaceAll(JOINER, '$1'))) ?? [];
  if (path === undefined) return;
  fail('invalid', t('{{path}} holds a character that cannot be seen.', { path }), {
    fix: t('Ask whoever made the file to type that part again.'),
    path,
  });
}

/** Every text in a value, with its place. */
function textsIn(value: unknown, path = ''): (readonly [path: string, text: string])[] {
  if (typeof value === 'string') return [[path, value]];
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) => textsIn(inner, path ? `${path}.${key}` : key));
}
