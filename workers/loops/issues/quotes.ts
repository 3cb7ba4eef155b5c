/** Letters and digits in a row that count as a quotation: about six English words. */
const QUOTE_LENGTH = 28;
/** A shorter text counts only whole, and not at all below this, where it would match by chance. */
const SHORTEST = 8;

/** Whether the lines that a diff adds repeat any of the texts, whatever their case, spacing or wrapping. */
export function quotesAny(diff: string, texts: readonly string[]): boolean {
  return repeatsAny(addedBy(diff), texts);
}

export function addedBy(diff: string): string {
  return diff
    .split('\n')
    .filter((line) => line.startsWith('+'))
    .join('');
}

/** What `known` says too is no quotation. */
export function repeatsAny(words: string, texts: readonly string[], known = ''): boolean {
  const said = lettersOf(words);
  const open = lettersOf(known);
  const passages = new Set(windows(said));
  for (const passage of windows(open)) passages.delete(passage);
  return texts.map(lettersOf).some((text) => {
    if (text.length < QUOTE_LENGTH)
      return text.length >= SHORTEST && said.includes(text) && !open.includes(text);
    return windows(text).some((passage) => passages.has(passage));
  });
}

function lettersOf(text: string): string {
  // A Han character carries about as much as three Latin letters.
  return text
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '')
    .replace(/\p{Script=Han}/gu, '$&$&$&');
}

function windows(text: string): string[] {
  const count = Math.max(0, text.length - QUOTE_LENGTH + 1);
  return Array.from({ length: count }, (_, start) => text.slice(start, start + QUOTE_LENGTH));
}
