import { z } from 'zod';
import { Settings } from '../../core/basics.ts';
import { applying, type Field } from '../../core/fields.ts';
import { t } from '../../core/i18n/index.ts';
import { fail } from '../../core/problem.ts';

/** A form's settings exactly as typed. Nothing is parsed until it is sent, so nothing rewrites the typing. */
export interface Draft {
  /** Tells the entries of a list apart while they are added and removed. */
  readonly id: number;
  readonly texts: Readonly<Record<string, string>>;
  readonly lists: Readonly<Record<string, readonly Draft[]>>;
}

let lastId = 0;

export function draftOf(fields: readonly Field[], settings: Settings = {}): Draft {
  const texts: Record<string, string> = {};
  const lists: Record<string, Draft[]> = {};
  for (const field of fields) {
    const value = settings[field.key] ?? field.default;
    if (field.kind === 'list') {
      const entries = z.array(Settings).catch([]).parse(value);
      lists[field.key] = entries.map((entry) => draftOf(field.fields ?? [], entry));
    } else {
      texts[field.key] = textOf(value);
    }
  }
  return { id: ++lastId, texts, lists };
}

export function textOf(value: unknown): string {
  if (typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean')
    return String(value);
  if (Array.isArray(value)) return value.map(textOf).join('\n');
  return Object.entries(value ?? {})
    .map(([name, entry]) => `${name}=${quoted(textOf(entry))}`)
    .join('\n');
}

/** A value that a bare line would not give back, such as one with a line break, is written as JSON. */
function quoted(value: string): string {
  return /^[\s"']|\s$|[\r\n#]/.test(value) ? JSON.stringify(value) : value;
}

/** As in an env file, a comment may follow the value. */
function unquoted(line: string): string {
  const [, text = line] = /^("(?:\\.|[^"\\])*"|'[^']*'|[^"'].*?)\s+#/s.exec(line) ?? [];
  try {
    return z.string().parse(JSON.parse(text));
  } catch {
    return /^(["'])(.*)\1$/s.exec(text)?.[2] ?? text;
  }
}

export function withText(draft: Draft, key: string, text: string): Draft {
  return { ...draft, texts: { ...draft.texts, [key]: text } };
}

/** What is empty, at its default or does not apply is left out. Throws a problem whose path names the field. */
export function settingsOf(fields: readonly Field[], draft: Draft, at = 'settings'): Settings {
  const settings: Settings = {};
  for (const field of applying(fields, draft.texts)) {
    const path = `${at}.${field.key}`;
    const text = draft.texts[field.key] ?? '';
    if (field.kind === 'list') {
      const entries = draft.lists[field.key] ?? [];
      settings[field.key] = entries.map((entry, index) =>
        settingsOf(field.fields ?? [], entry, `${path}.${index}`),
      );
    } else if (field.required || text !== textOf(field.default)) {
      if (field.required && !text.trim()) fail('invalid', t('Fill this in.'), { path });
      const value = valueOf(field, text, path);
      if (value !== undefined) settings[field.key] = value;
    }
  }
  return settings;
}

function valueOf({ kind }: Field, text: string, path: string): unknown {
  switch (kind) {
    case 'switch':
      return text === 'true';
    case 'number':
      return numberOf(text, path);
    case 'pasted-list':
      return text;
    case 'lines':
    case 'accounts':
      return linesOf(text);
    case 'variables':
      return variablesOf(text, path);
    default:
      return text.trim() || undefined;
  }
}

export function linesOf(text: string): string[] {
  return text
    .split(/\r\n?|\n/)
    .map((line) => line.trim())
    .filter(Boolean);
}

/** Accepts full-width digits, which a Chinese input method types, and commas between thousands. */
export function numberOf(text: string, path: string): number | undefined {
  const digits = text.normalize('NFKC').trim();
  if (!digits) return undefined;
  if (!/^-?(?:\d+|\d{1,3}(?:,\d{3})+)(?:\.\d+)?$/.test(digits))
    fail('invalid', t('Enter a number.'), { path });
  return Number(digits.replaceAll(',', ''));
}

/** An error names the line and never repeats it, because it may hold a secret. */
export function variablesOf(text: string, path: string): Record<string, string> {
  const variables = new Map<string, string>();
  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
    if (!line.trim() || line.trim().startsWith('#')) continue;
    const [, name, value] = /^(?:export\s+)?([^=\s]+)\s*=\s*(.*)$/s.exec(line.trim()) ?? [];
    if (name === undefined || value === undefined) {
      fail('invalid', t('Write line {{line}} as NAME=value.', { line: index + 1 }), { path });
    }
    if (variables.has(name))
      fail('invalid', t('Line {{line}} repeats an earlier name.', { line: index + 1 }), { path });
    variables.set(name, unquoted(value));
  }
  return Object.fromEntries(variables);
}

/** A project that is only read has no commands to suggest or to try. */
export function hasTestCommand(fields: readonly Field[]): boolean {
  return fields.some(({ key, kind }) => key === 'test' && kind === 'command');
}
