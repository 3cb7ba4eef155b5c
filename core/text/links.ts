/** An address ends at a space, a quote, an angle or square bracket, or full-width punctuation. */
export const ADDRESS_CHARACTER = /[^\s<>"`[\]|\u3000-\u303f\uff00-\uff65“”]/.source;
export const WEB_ADDRESS = new RegExp(`https?://${ADDRESS_CHARACTER}+`, 'gi');

/** The web addresses in a text, each once, without the punctuation that follows them. */
export function linksIn(text: string): string[] {
  const links = (text.match(WEB_ADDRESS) ?? []).map(withoutPunctuation);
  return [...new Set(links)].filter((link) => URL.canParse(link));
}

export function withoutPunctuation(found: string): string {
  let end = found.length;
  let unopened = found.split(')').length - found.split('(').length;
  while (/[.,;:!?'*’]/.test(found.charAt(end - 1)) || (found[end - 1] === ')' && unopened-- > 0)) end--;
  return found.slice(0, end);
}
