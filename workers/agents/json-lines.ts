import { parseJson } from '../../core/json-text.ts';

/** Far beyond any answer. Only an event that echoes a huge file gets there, and it is dropped. */
const LONGEST_LINE = 32_000_000;

/** Returns a function that takes chunks of text. It splits on LF alone, since U+2028 is ordinary text in JSON. */
export function jsonLines(onValue: (value: unknown) => void): (chunk: string) => void {
  let line: string | undefined = '';
  return (chunk) => {
    for (const [index, piece] of chunk.split('\n').entries()) {
      if (index > 0) {
        const value = line ? parseJson(line) : undefined;
        line = '';
        if (value !== undefined) onValue(value);
      }
      if (line !== undefined) line = line.length + piece.length > LONGEST_LINE ? undefined : line + piece;
    }
  };
}
