import { createHash } from 'node:crypto';

const MARKER = /^<!-- loopx:[\w:.-]+ -->$/;

/** The hidden last line by which Loop X knows its own writing again. */
export function markerFor(key: string): string {
  const fitsInComment = /^\w+(?:[:.-]\w+)*$/.test(key);
  return `<!-- loopx:${fitsInComment ? key : createHash('sha256').update(key).digest('hex')} -->`;
}

export function withMarker(text: string, key: string): string {
  return `${text.trimEnd()}\n\n${markerFor(key)}`;
}

/** The marker that ends a text. One that is quoted, or has words after it, does not count. */
export function closingMarker(text: string): string | undefined {
  const last = text.trimEnd().split('\n').at(-1) ?? '';
  return MARKER.test(last) ? last : undefined;
}

/** For a description, to which the owner may well have added, so the marker need not be the last line. */
export function hasMarker(text: string): boolean {
  return text.split(/\r?\n/).some((line) => MARKER.test(line));
}
