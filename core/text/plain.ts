/* oxlint-disable no-control-regex -- finding control characters is this file's job */
const TERMINAL_CODES = /\u001b(?:\[[0-?]*[ -/]*[@-~]|\][^\u0007\u001b\n]*(?:\u0007|\u001b\\))/g;
const CONTROLS = /[\u0000-\u0008\u000b-\u001f\u007f-\u009f\u202a-\u202e\u2066-\u2069\ufeff]/g;

/** Drops terminal codes, control characters and direction overrides. Every line then ends in `\n`. */
export function stripControls(text: string): string {
  return text.toWellFormed().replace(/\r\n?/g, '\n').replace(TERMINAL_CODES, '').replace(CONTROLS, '');
}

/** Outside text on one line, so that it cannot pass for another row or header. */
export function oneLine(text: string): string {
  return stripControls(text).replace(/\s+/g, ' ').trim();
}

/** At most `limit` UTF-16 units, ending in an ellipsis when cut, and never in half a character. */
export function clip(text: string, limit: number): string {
  if (text.length <= limit) return text;
  if (limit < 1) return '';
  return `${text.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

/** Outside text as a title or a name: one line, of at most `limit` units. */
export function clippedLine(text: string, limit: number): string {
  return clip(oneLine(text), limit);
}

/** For comparing only: the same words in another case, width or spacing come out equal. */
export function fold(text: string): string {
  return text.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ').trim();
}
