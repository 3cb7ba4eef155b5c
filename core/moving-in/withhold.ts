import { redact } from '../text/secrets.ts';

const MASK = '[redacted]';
const SECRET_NAME =
  /token|secret|passw|credential|signature|api[_-]?key|(?:^|[_-])(?:key|auth|pass|pwd|sig|pat)$/i;
const ADDRESS = /\bhttps?:\/\/[^\s"'<>`]+/gi;
/** `NAME=value`, `--name value` and `Name: value`. The value is only looked at, as it may be a name too. */
const NAMED_VALUE =
  /(?<![\w-])(?:([\w-]{1,80})=|(--[\w-]{1,80})[ \t]+|(\w{1,40}-[\w-]{1,40}):[ \t]*)(?=("[^"\n]*"|'[^'\n]*'|[^\s"']+))/g;
const AUTHORIZATION = /\b(Bearer|Basic)\s+(?=[\w.~+/=-]{0,200}[\d=])[\w.~+/=-]{8,}/g;
/** Long, random and public. */
const PUBLIC_PARAMETER = /^(?:channel|playlist)_id$/;

/** Masks what is known to be a secret, what is named like one, and any address that may hold one. */
export function withoutSecrets(text: string, known: readonly string[]): string {
  const rest = text
    .replace(ADDRESS, (address) => (holdsToken(address) ? MASK : address))
    .replace(AUTHORIZATION, `$1 ${MASK}`);
  return redact(withoutNamedValues(rest), known);
}

/**
 * A copy of some settings that is safe to keep anywhere. A variable's value and a private address are left
 * out, and any other text is masked. `onWithheld` hears of each place.
 */
export function withhold(
  value: unknown,
  known: readonly string[],
  onWithheld: (path: string) => void,
): unknown {
  function copy(part: unknown, path: readonly string[], isSecret = false): unknown {
    if (typeof part === 'string') {
      const safe = isSecret ? MASK : withoutSecrets(part, known);
      const isVariable = path.at(-2) === 'variables';
      if (safe === part && !isVariable) return part;
      onWithheld(path.join('.'));
      return isVariable || /^https?:\S+$/i.test(part) ? undefined : safe;
    }
    if (Array.isArray(part)) {
      return part
        .map((entry, index) => copy(entry, [...path, String(index)], isSecretFlag(part[index - 1])))
        .filter((entry) => entry !== undefined);
    }
    if (typeof part !== 'object' || part === null) return part;
    return Object.fromEntries(Object.entries(part).map(([key, entry]) => [key, copy(entry, [...path, key])]));
  }
  return copy(value, []);
}

function isSecretFlag(word: unknown): boolean {
  return typeof word === 'string' && /^--[\w-]+$/.test(word) && SECRET_NAME.test(word);
}

function withoutNamedValues(text: string): string {
  let safe = '';
  let done = 0;
  for (const { 0: lead, 1: variable, 2: flag, 3: header, 4: value = '', index } of text.matchAll(
    NAMED_VALUE,
  )) {
    if (index < done || /^["']?\$/.test(value) || !SECRET_NAME.test(variable ?? flag ?? header ?? ''))
      continue;
    safe += text.slice(done, index) + lead + MASK;
    done = index + lead.length + value.length;
  }
  return safe + text.slice(done);
}

/** Errs on the side of yes: an address that is left out is named, and can be entered again. */
function holdsToken(address: string): boolean {
  const url = URL.parse(address);
  if (!url) return false;
  const parameters = [...url.searchParams].filter(([name]) => !PUBLIC_PARAMETER.test(name));
  return (
    Boolean(url.username || url.password) ||
    parameters.some(([name]) => SECRET_NAME.test(name)) ||
    [url.pathname, url.hash, ...parameters.flat()].some(looksRandom)
  );
}

function looksRandom(text: string): boolean {
  const isMixed = (run: string): boolean => /\d/.test(run) && /[a-z]/.test(run) && /[A-Z]/.test(run);
  return (
    /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/i.test(text) ||
    (text.match(/[a-z\d]{16,}/gi) ?? []).some((run) => /\d|[A-Z]{2}/.test(run)) ||
    (text.match(/[\w-]{20,}/g) ?? []).some(isMixed)
  );
}
