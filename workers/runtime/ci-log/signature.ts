import { shortHash } from '../../../connectors/short-hash.ts';

/** A command may fail without a word of alarm, so its last lines always count. */
const LAST_LINES = 6;

/** What differs between two runs of the same failure. Codes, such as TS2345 or exit code 137, stay. */
const INCIDENTAL = [
  /\d{4}-\d\d-\d\d[T ][\d:._]+Z?/g,
  /\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b/gi,
  /\b0x[0-9a-f]+\b|\b(?=[a-f]*\d)[0-9a-f]{7,}\b/gi,
  /\/(?:tmp|_temp|var\/folders)\/[^\s:'")]+|\brunner-[\w-]+/g,
  /(?<![\w.]|(?:code|status|HTTP):? )\d+(?:[.,]\d+)*(?: ?(?:[mµn]?s|[kMG]i?B)\b)?/g,
];

/** Order is left out too, since tests that run side by side finish in any. */
export function signatureOf(lines: readonly string[], isAlarm: (line: string) => boolean): string {
  const telling = [...lines.filter(isAlarm), ...lines.slice(-LAST_LINES)].map(normalise);
  return shortHash([...new Set(telling)].toSorted().join('\n'));
}

export function normalise(line: string): string {
  return INCIDENTAL.reduce((rest, pattern) => rest.replace(pattern, '#'), line)
    .replace(/\s+/g, ' ')
    .trim();
}
