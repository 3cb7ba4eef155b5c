import { refuseText } from '../limits.ts';

/** The most that a client may send in one call. The longest real input is well under a tenth of it. */
export const LARGEST_CALL = 4 * 1024 * 1024;

const LINE_FEED = 0x0a;

export function jsonLine(value: unknown): string {
  return `${JSON.stringify(value)}\n`;
}

/**
 * Turns chunks into the values of the lines that they complete. Only LF ends a line: JSON may hold
 * U+2028 as it is. Throws at a line that is not JSON or passes `limit` bytes.
 */
export function jsonLineReader(limit = Infinity): (chunk: Uint8Array) => unknown[] {
  const decoder = new TextDecoder();
  let line = '';
  let bytes = 0;

  function append(part: Uint8Array): void {
    bytes += part.length;
    if (bytes > limit) refuseText();
    line += decoder.decode(part, { stream: true });
  }

  return (chunk) => {
    const values: unknown[] = [];
    let start = 0;
    for (let end; (end = chunk.indexOf(LINE_FEED, start)) !== -1; start = end + 1) {
      append(chunk.subarray(start, end + 1));
      if (line.trim()) values.push(JSON.parse(line));
      line = '';
      bytes = 0;
    }
    append(chunk.subarray(start));
    return values;
  };
}
