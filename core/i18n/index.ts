import { z } from 'zod';

export const Language = z.enum(['en', 'zh-CN']);
export type Language = z.infer<typeof Language>;

type Values = Readonly<Record<string, string | number>>;

let current: Language = 'en';
// The English sentence is its own key, so code reads as what it says and English needs no catalogue.
let translations: Readonly<Record<string, string>> = {};

/** Sets this process's language. A catalogue is loaded only once its language is chosen. */
export async function setLanguage(language: Language): Promise<void> {
  translations = language === 'zh-CN' ? (await import('./zh-cn.ts')).catalogue : {};
  current = language;
}

export function currentLanguage(): Language {
  return current;
}

/** For telling an agent which language the owner reads. */
export function languageName(): string {
  return { en: 'English', 'zh-CN': 'Simplified Chinese' }[currentLanguage()];
}

/** The language for a system locale such as `zh-Hans-CN` or `de-DE`. */
export function languageOf(locale: string): Language {
  return /^zh\b/i.test(locale) ? 'zh-CN' : 'en';
}

/**
 * A sentence for a person, with `{{name}}` filled from `values`. Give a literal, or a `phrase`. A word
 * with two meanings names the rarer one after a bar, which is not shown: `Open|state`.
 */
export function t(english: string, values: Values = {}): string {
  const sentence = entryOf(translations, english) ?? english.replace(/\|[a-z]+$/, '');
  return sentence.replaceAll(/\{\{(\w+)\}\}/g, (gap, name: string) => `${entryOf(values, name) ?? gap}`);
}

function entryOf<Value>(table: Readonly<Record<string, Value>>, key: string): Value | undefined {
  return Object.hasOwn(table, key) ? table[key] : undefined;
}

/** Like `t`, choosing between two English forms. Both may hold `{{count}}`. */
export function plural(count: number, one: string, many: string, values: Values = {}): string {
  return t(count === 1 ? one : many, { ...values, count });
}

/** Marks text in a constant for the catalogue. Whoever shows it passes it to `t`. */
export function phrase(english: string): string {
  return english;
}

/** Joins whole sentences, leaving out the empty. Full-width punctuation brings its own space. */
export function sentences(...parts: readonly (string | false | undefined)[]): string {
  return parts.reduce<string>((text, part) => {
    if (!part) return text;
    return text === '' || /[。？！]$/.test(text) ? text + part : `${text} ${part}`;
  }, '');
}

/** Names in a row, with the language's own comma. */
export function series(names: readonly string[]): string {
  return names.join(currentLanguage() === 'zh-CN' ? '、' : ', ');
}
