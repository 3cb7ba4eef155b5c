import { z } from 'zod';
import { t } from '../../../../core/i18n/index.ts';
import { parseJson } from '../../../../core/json-text.ts';
import { fail } from '../../../../core/problem.ts';
import { clip, oneLine, stripControls } from '../../../../core/text/plain.ts';

export const LARGEST_OUTPUT = 2_000_000;
const MOST_ITEMS = 5000;
const LONGEST_TEXT = 50_000;

export interface PrintedItem {
  readonly id: string;
  /** The item is worked again when this changes. */
  readonly revision: string;
  readonly title: string;
  readonly url?: string;
  /** All that was printed for it. */
  readonly text: string;
}

/** A larger number has lost digits on the way, and could pass for its neighbour. */
const Word = z
  .union([z.string(), z.number().min(Number.MIN_SAFE_INTEGER).max(Number.MAX_SAFE_INTEGER)])
  .nullish();
const Fields = z.object({ id: Word, title: Word, revision: Word, url: z.unknown().optional() });
const Members = z.record(z.string(), z.unknown());
const Link = z.url({ protocol: /^https?$/ }).max(2000);

/** Reads lines of text, lines of JSON, or one JSON list. Whatever could be misread is refused, by its place. */
export function printedItems(output: string): PrintedItem[] {
  if (output.length > LARGEST_OUTPUT)
    refuse(t('The command printed more than 2 MB.'), t('Have it print less.'));
  if (/[\0\ufffd]/.test(output.slice(0, 4)) || output.includes('\0'))
    refuse(t('What the command printed is not UTF-8 text.'), t('Have it print UTF-8.'));
  const entries = entriesIn(stripControls(output));
  if (entries.length > MOST_ITEMS)
    refuse(t('The command printed more than 5,000 items.'), t('Have it print less.'));

  const items = new Map<string, PrintedItem>();
  for (const [index, entry] of entries.entries()) {
    const item = itemOf(entry, index + 1);
    if ((items.get(item.id) ?? item).text !== item.text) {
      refuse(
        t('Item {{number}} has the id of an earlier one.', { number: index + 1 }),
        t('Give each item an id of its own.'),
      );
    }
    items.set(item.id, item);
  }
  return [...items.values()];
}

function entriesIn(text: string): unknown[] {
  const all = /^\s*[[{]/.test(text) ? parseJson(text) : undefined;
  if (all !== undefined) return [all].flat();
  const lines = text.split('\n').map((line) => line.trim());
  // Among JSON, a line of text is a warning or the rest of a broken entry, and no item.
  const isJson = lines.some((line) => /^(?:\{\s*(?:["'“]|$)|\[\s*(?:[{"]|$))/.test(line));
  return lines.flatMap((line, index) => {
    if (!line) return [];
    if (!isJson) return [line];
    return (
      parseJson(line) ??
      refuse(
        t('Line {{line}} of the command’s output is not whole JSON.', { line: index + 1 }),
        t('Print one object a line, as jq -c does, or one list, and nothing else.'),
      )
    );
  });
}

function itemOf(entry: unknown, number: number): PrintedItem {
  const members = typeof entry === 'string' ? { title: oneLine(entry) } : Members.safeParse(entry).data;
  const named = Object.entries(members ?? {}).map(([name, value]) => [name.trim().toLowerCase(), value]);
  const fields = Fields.safeParse(Object.fromEntries(named)).data;
  const word = (value: z.infer<typeof Word>): string => oneLine(String(value ?? '')).normalize('NFC');
  const id = word(fields?.id) || word(fields?.title);
  if (!fields || !id) {
    refuse(
      t('Item {{number}} has no usable id or title.', { number }),
      t('Print each like {"id": "7", "title": "Some words"}, with a long number in quotation marks.'),
    );
  }
  return {
    id,
    revision: word(fields.revision),
    title: word(fields.title) || id,
    url: Link.safeParse(fields.url).data,
    text: clip(typeof entry === 'string' ? id : JSON.stringify(entry), LONGEST_TEXT),
  };
}

function refuse(message: string, fix: string): never {
  return fail('bad-answer', message, { fix });
}
