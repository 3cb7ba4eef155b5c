/** Long, unbroken and no plain word: a key, where a path's other parts are names. */
const KEY = /^(?=.*(?:\d|[a-z][A-Z]))[\w+/=~-]{16,}$/;

/**
 * What must not get out of a stored secret. One of two values, such as an address and its signing key,
 * is as secret in each. So are the keys in an address, which a service may quote without the rest.
 */
export function partsOf(secret: string): string[] {
  const lines = secret.split('\n');
  return (lines.length === 2 ? lines : [secret]).flatMap((part) => [part, ...keysIn(part)]);
}

function keysIn(text: string): string[] {
  // Telegram's tokens start with the bot's public number.
  if (/^\d+:/.test(text)) return [text.replace(/^\d+:/, '')];
  const url = /^(?:https?|webcal):/i.test(text) ? URL.parse(text) : null;
  if (!url) return [];
  const parts = [...url.pathname.split(/[/.]/), ...url.searchParams.values()];
  const password = new URLSearchParams(`=${url.password.replace(/[+&]/g, encodeURIComponent)}`).get('') ?? '';
  return [...parts.filter((part) => KEY.test(part)), password];
}
