import { z } from 'zod';
import { Id } from './basics.ts';
import { Capability } from './capabilities/names.ts';
import { t } from './i18n/index.ts';
import { mostEntries } from './limits.ts';

/** One setting, as a form or the command line sees it. Its words are `phrase`s. */
export const Field = z.object({
  key: z.string(),
  kind: z.enum([
    'text',
    'long-text',
    'command',
    'url',
    /** The address of something that the account's peek lists. Unlike a `url`, no secret is sent to it. */
    'link',
    'folder',
    'number',
    'switch',
    'choice',
    /** A list of strings, typed one a line. */
    'lines',
    /** A list of strings that its schema reads from the text as it was pasted, or saved in a file. */
    'pasted-list',
    /** A map of strings, typed as NAME=value lines. */
    'variables',
    /** A project's path, chosen from the lists of the accounts that have `capability`. */
    'project',
    /** Ids of accounts that have `capability`. */
    'accounts',
    /** Any number of entries, each with `fields` of its own. */
    'list',
  ]),
  label: z.string(),
  help: z.string().optional(),
  example: z.string().optional(),
  /** Folded away until the owner asks for more. */
  advanced: z.boolean().optional(),
  required: z.boolean(),
  default: z.unknown().optional(),
  choices: z.array(z.object({ value: z.string(), label: z.string() })).optional(),
  capability: Capability.optional(),
  /** For a project: the setting beside it that names its account. */
  accountKey: z.string().optional(),
  /** For a list: how many entries it may have, where that is few. */
  most: z.number().optional(),
  /** It applies only if one of these fits: each names settings above it, with the values that they may have. */
  when: z.array(z.record(z.string(), z.array(z.string()))).optional(),
  get fields() {
    return z.array(Field).optional();
  },
});
export type Field = z.infer<typeof Field>;

type Look = Omit<Field, 'key' | 'required' | 'default'>;

const looks = new WeakMap<z.core.$ZodType, Look>();

/** Gives a schema its place in a form, so one declaration validates, types and draws a setting. */
export function field<Schema extends z.ZodType>(schema: Schema, look: Look): Schema {
  const own = schema.clone();
  looks.set(own, look);
  return own;
}

export function describeFields(settings: z.ZodObject): Field[] {
  return Object.entries<z.core.$ZodType>(settings.shape).map(([key, schema]) => {
    const look = looks.get(schema);
    if (!look) throw new Error(`The setting "${key}" was not declared with field().`);
    const absent = z.safeParse(schema, undefined);
    return { key, ...look, required: !absent.success, default: absent.data };
  });
}

/** The fields that apply to these values. One that does not apply counts as being at its default. */
export function applying(fields: readonly Field[], values: Readonly<Record<string, unknown>>): Field[] {
  const above = new Map<string, unknown>();
  return fields.filter(({ key, when, default: usual }) => {
    const applies = (when ?? [{}]).some((condition) =>
      Object.entries(condition).every(([name, allowed]) => allowed.includes(String(above.get(name)))),
    );
    above.set(key, applies ? (values[key] ?? usual) : usual);
    return applies;
  });
}

export const ShortText = z.string().trim().max(500, { abort: true });
export const LongText = z.string().trim().max(20_000, { abort: true });
export const Lines = z.array(ShortText.min(1)).max(500);
export const AccountIds = z.array(Id).max(100);

export const Variables = z
  .record(
    z
      .string()
      .max(200, { abort: true })
      .regex(/^[A-Za-z_]\w*$/, {
        error: () => t('A variable’s name holds letters, digits and underscores.'),
      }),
    z.string().max(10_000),
  )
  .check(mostEntries(200));

/** An http(s) address as people paste it: the scheme is optional and a trailing slash is dropped. */
export const WebAddress = z
  .string()
  .trim()
  .max(2000)
  .transform((text) => (/^[a-z][a-z0-9+.-]*:\/\//i.test(text) ? text : `https://${text}`))
  .pipe(z.url({ protocol: /^https?$/, error: () => t('Enter a web address such as https://example.com.') }))
  .refine((text) => !/^\w+:\/\/[^/]*@/.test(text), {
    error: () => t('Leave the name and password out of the address.'),
  })
  .transform((text) => new URL(text).href.replace(/\/+$/, ''));
