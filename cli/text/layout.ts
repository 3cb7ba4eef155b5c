import stringWidth from 'string-width';
import type { LoopView } from '../../core/api/loops.ts';
import type { Field } from '../../core/fields.ts';
import type { Problem } from '../../core/problem.ts';
import { clippedLine, oneLine } from '../../core/text/plain.ts';

/** Text that may be absent, so that callers can write `condition && text`. */
type Part = string | false | undefined;

export function lines(...parts: Part[]): string {
  return parts.filter(Boolean).join('\n');
}

export function paragraphs(...parts: Part[]): string {
  return parts.filter(Boolean).join('\n\n');
}

export function indent(text: string): string {
  return text.replaceAll(/^(?=.)/gm, '  ');
}

/** Nothing at all when the body is empty. */
export function section(heading: string, body: Part): string {
  return body ? `${heading}\n${indent(body)}` : '';
}

export function brief(text: string): string {
  return clippedLine(text, 100);
}

/** Aligns by the width on screen, where a Chinese character takes two places. */
export function columns(rows: readonly (readonly Part[])[]): string {
  const cells = rows.map((row) => row.map((cell) => oneLine(cell || '')));
  const widths = (cells[0] ?? []).map((_, at) => Math.max(...cells.map((row) => stringWidth(row[at] ?? ''))));
  const pad = (cell: string, at: number) => cell + ' '.repeat((widths[at] ?? 0) - stringWidth(cell));
  return cells.map((row) => row.map(pad).join('  ').trimEnd()).join('\n');
}

/** Nothing at all when there are no rows. */
export function table(headings: readonly string[], rows: readonly (readonly Part[])[]): string {
  return rows.length > 0 ? columns([headings.map((heading) => heading.toUpperCase()), ...rows]) : '';
}

/** Names and values, leaving out those with no value. */
export function facts(values: Readonly<Record<string, Part>>): string {
  return columns(Object.entries(values).filter(([, value]) => value));
}

/** In this computer's zone, to the minute. */
export function when(instant: string | undefined): string {
  if (!instant) return '';
  return new Date(instant).toLocaleString('sv-SE', { dateStyle: 'short', timeStyle: 'short' });
}

export function count(amount: number): string {
  return amount.toLocaleString('en-US');
}

export function problemText(problem: Problem | undefined): string {
  if (!problem) return '';
  const { message, fix, path } = problem;
  return lines(path && !message.includes(path) ? `${path}: ${message}` : message, fix);
}

export function permissionSections({ can, asksFirst, cannot }: LoopView['permissions']): string[] {
  return [
    section('Can', lines(...can)),
    section('Asks first', lines(...asksFirst)),
    section('Cannot', lines(...cannot)),
  ];
}

/** Settings as the `--set` assignments that would make them. Empty ones are left out. */
export function assignments(value: unknown, key = ''): string[] {
  if (Array.isArray(value) && value.every((entry) => typeof entry === 'string')) {
    return value.map((entry) => `${key}=${entry}`);
  }
  if (typeof value === 'object' && value !== null) {
    return Object.entries(value).flatMap(([name, entry]) =>
      assignments(entry, key ? `${key}.${name}` : name),
    );
  }
  const text = typeof value === 'string' ? value.replaceAll('\n', '\\n') : JSON.stringify(value);
  return text ? [`${key}=${text}`] : [];
}

export function fieldsTable(fields: readonly Field[]): string {
  const rows = (field: Field, above: string): string[][] =>
    field.fields?.flatMap((inner) => rows(inner, `${field.key}.N.`)) ?? [
      [
        `${above}${field.key}`,
        field.choices?.map(({ value }) => value).join('|') ?? field.kind,
        `${field.label}${field.required ? ' (required)' : ''}. ${field.help ?? ''}`,
      ],
    ];
  return table(
    ['setting', 'value', 'meaning'],
    fields.flatMap((field) => rows(field, '')),
  );
}
