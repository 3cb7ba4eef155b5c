/** These have no width and no meaning outside mathematics. Discord keeps no other hidden data with a message. */
const DIGITS = ['\u2061', '\u2062', '\u2063', '\u2064'];
const TAG_LENGTH = 24;
const TAG = new RegExp(` ([\u2061-\u2064]{${TAG_LENGTH}})$`);
const JOINER = '\u2060';

/** The space keeps the tag out of an address that ends the text. */
export function toContent(text: string, tag: string): string {
  const hidden = Number.parseInt(tag, 16)
    .toString(4)
    .padStart(TAG_LENGTH, '0')
    .replace(/\d/g, (digit) => DIGITS[Number(digit)] ?? '');
  // No mention pings in any case. This keeps one from looking real, and a link from hiding its address.
  const inert = text.replace(/@(?=everyone|here)|<(?=[@#/]|t:)|\](?=\()/g, `$&${JOINER}`);
  return `${inert} ${hidden}`;
}

export function tagIn(content: string): string | undefined {
  const digits = TAG.exec(content)?.[1]?.replace(/./g, (char) => `${DIGITS.indexOf(char)}`);
  return digits && Number.parseInt(digits, 4).toString(16);
}

export function toPlain(content: string, names: ReadonlyMap<string, string>): string {
  return content
    .replace(TAG, '')
    .replace(/<(@|#)[!&]?(\d+)>/g, (_, sign: string, id: string) => sign + (names.get(id) ?? id))
    .replace(/<a?(:\w+:)\d+>/g, '$1')
    .replaceAll(JOINER, '');
}
