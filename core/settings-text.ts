import { z } from 'zod';
import { Settings } from './basics.ts';
import type { Field } from './fields.ts';
import { t } from './i18n/index.ts';
import { fail } from './problem.ts';
import { nearMiss } from './text/near-miss.ts';

export type Assignment = readonly [key: string, text: string];

/** Makes a folder's path absolute. The app has another working folder than whoever typed it. */
type Absolute = (path: string) => string;

interface Edit {
  readonly key: string;
  readonly text: string;
  readonly absolute: Absolute;
  /** Fields set so far in this command. Setting one again adds to it, where it holds several values. */
  readonly touched: Set<string>;
}

const Entries = z.array(Settings).catch([]);
const Strings = z.array(z.string());
const Pairs = z.record(z.string(), z.string());

/** Splits `KEY=VALUE` at its first `=`. The text may be a secret, so no error repeats it. */
export function parseAssignment(text: string): Assignment {
  const at = text.indexOf('=');
  if (at < 1) fail('invalid', t('Write each setting as KEY=VALUE.'));
  return [text.slice(0, at).trim(), text.slice(at + 1)];
}

/** `current` with only the assigned settings changed. Their owner's schema still has to check them. */
export function applySettings(
  fields: readonly Field[],
  current: Settings,
  assignments: readonly Assignment[],
  absolute: Absolute,
): Settings {
  const touched = new Set<string>();
  return assignments.reduce(
    (settings, [key, text]) => assign(fields, settings, key.split('.'), '', { key, text, absolute, touched }),
    current,
  );
}

function assign(
  fields: readonly Field[],
  settings: Settings,
  path: readonly string[],
  above: string,
  edit: Edit,
): Settings {
  const [name = '', ...below] = path;
  const field = findField(fields, name);
  if (!field) {
    const list = fields.find((candidate) => findField(candidate.fields ?? [], name));
    if (!list) return unknownKey(fields, name);
    if (Entries.parse(settings[list.key]).length > 1) ambiguousKey(list, edit.key);
    return assign(fields, settings, [list.key, '0', ...path], above, edit);
  }
  const { [field.key]: old, ...others } = settings;
  const value = changed(field, old, below, `${above}${field.key}`, edit);
  return value === undefined ? others : { ...settings, [field.key]: value };
}

function changed(field: Field, old: unknown, below: readonly string[], place: string, edit: Edit): unknown {
  const [name, ...rest] = below;
  if (name === undefined) {
    const earlier = edit.touched.has(place) ? old : undefined;
    edit.touched.add(place);
    return valueOf(field, earlier, edit);
  }
  if (field.kind === 'variables') {
    const { [below.join('.')]: _, ...others } = Pairs.catch({}).parse(old);
    return edit.text ? { ...others, [below.join('.')]: edit.text } : others;
  }
  if (field.kind !== 'list') return unknownKey([field], edit.key);

  const entries = Entries.parse(old);
  const index = Number(name);
  if (!/^\d+$/.test(name) || index > entries.length) {
    wrong(
      edit,
      t('Entries are numbered from 0, and the next new one is {{next}}.', { next: entries.length }),
    );
  }
  if (rest.length === 0 && edit.text === '') return entries.toSpliced(index, 1);
  const entry = assign(field.fields ?? [], entries[index] ?? {}, rest, `${place}.${index}.`, edit);
  return entries.toSpliced(index, 1, entry);
}

/** Empty text empties a field that holds several values, and returns any other to its default. */
function valueOf(field: Field, earlier: unknown, edit: Edit): unknown {
  const text = edit.text.trim();
  const sofar = Strings.catch([]).parse(earlier);
  switch (field.kind) {
    case 'lines':
      return [...sofar, ...(fromJson(Strings, text) ?? split(text, /[\r\n]/))];
    case 'pasted-list':
      return [...sofar, ...(fromJson(Strings, text) ?? [edit.text])];
    case 'accounts':
      return [...sofar, ...(fromJson(Strings, text) ?? split(text, /[\s,]/))];
    case 'variables':
      return {
        ...Pairs.catch({}).parse(earlier),
        ...(fromJson(Pairs, text) ?? Object.fromEntries(split(text, /[\r\n]/).map(parseAssignment))),
      };
    case 'list':
      return text ? (fromJson(z.array(Settings), text) ?? ambiguousKey(field, field.fields?.[0]?.key)) : [];
    default:
      return text ? singleValue(field, text, edit) : undefined;
  }
}

function singleValue(field: Field, text: string, edit: Edit): unknown {
  switch (field.kind) {
    case 'number':
      return /^-?(?:\d*\.)?\d+$/.test(text) ? Number(text) : wrong(edit, t('Enter a number, such as 10.'));
    case 'switch':
      return z.stringbool().safeParse(text).data ?? wrong(edit, t('Enter yes or no.'));
    case 'choice': {
      const values = (field.choices ?? []).map(({ value }) => value);
      const chosen = values.find((value) => value.toLowerCase() === text.toLowerCase());
      return chosen ?? wrong(edit, t('Choose one of these: {{names}}.', { names: values.join(', ') }));
    }
    case 'folder':
      return edit.absolute(text);
    default:
      return text;
  }
}

/** `max-issues` and `max_issues` both name `maxIssues`. */
function findField(fields: readonly Field[], name: string): Field | undefined {
  const plain = (key: string) => key.toLowerCase().replaceAll(/[-_]/g, '');
  return fields.find(({ key }) => plain(key) === plain(name));
}

function split(text: string, separator: RegExp): string[] {
  return text.split(separator).flatMap((part) => part.trim() || []);
}

function fromJson<Value>(schema: z.ZodType<Value>, text: string): Value | undefined {
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

function wrong({ key }: Edit, fix: string): never {
  return fail('invalid', t('{{key}} cannot be set to that.', { key }), { fix, path: key });
}

function ambiguousKey(list: Field, key = ''): never {
  return fail(
    'invalid',
    t('{{list}} can hold several entries, so say which one you mean.', { list: list.key }),
    {
      fix: t('For the first, write {{example}}.', { example: `${list.key}.0.${key}=…` }),
    },
  );
}

function unknownKey(fields: readonly Field[], key: string): never {
  const keys = fields.flatMap((field) => [field, ...(field.fields ?? [])]).map((field) => field.key);
  const name = nearMiss(key, keys);
  const known = t('Choose one of these: {{names}}.', { names: keys.join(', ') });
  return fail('invalid', t('There is no setting named “{{key}}”.', { key }), {
    ...(keys.length > 0 && { fix: name ? t('Did you mean {{name}}?', { name }) : known }),
    path: key,
  });
}
