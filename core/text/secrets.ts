const MASK = '[redacted]';
/** A shorter known value would match ordinary words. */
const SHORTEST_KNOWN = 6;
const MOST_CACHED = 2000;

/** Not in the middle of a word. The end of an escape, as in `%3D` or `\n`, is no word. */
const TOKEN_START = /(?<![\w-](?<!%[\dA-Fa-f]{2}|\\[nrt]))/;
const token = (shape: RegExp): RegExp => new RegExp(`${TOKEN_START.source}(?:${shape.source})`, 'g');

const SHAPES: Readonly<Record<string, RegExp>> = {
  'private key':
    /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?=[^-]{0,200}?(?:[A-Za-z0-9+/]{40}|Proc-))(?:[^-]|-(?!----)){0,20000}(?:-----END [A-Z ]{0,30}-----)?/g,
  'GitLab token': token(/gl(?:pat|dt|rt|ptt|cbt|oas|soat|agent|ft|imt)-[\w-]{20,}(?:\.\w{2}\.\w{9})?/),
  'GitHub token': token(/gh[pousr]_[A-Za-z0-9]{36,}|github_pat_\w{50,}/),
  'Slack token': token(/(?:xox[abeprs]|xapp)-\d[A-Za-z0-9-]{18,}/),
  'Anthropic key': token(/sk-ant-[\w-]{30,}/),
  'OpenAI key': token(/sk-(?:proj|svcacct|admin)-[\w-]{30,}|sk-[A-Za-z0-9]{40,}/),
  'AWS key': token(/(?:AKIA|ASIA)[A-Z0-9]{16}\b/),
  'Google credential': token(/AIza[\w-]{35}|ya29\.[\w-]{30,}|GOCSPX-[\w-]{24,}/),
  'npm token': token(/npm_[A-Za-z0-9]{36,}/),
  'PyPI token': token(/pypi-AgE[\w-]{50,}/),
  'Stripe key': token(/[sr]k_live_[A-Za-z0-9]{20,}/),
  'JSON web token': token(/eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{20,}/),
  'webhook address':
    /hooks\.slack(?:-gov)?\.com\/(?:services|workflows|triggers)\/[\w/]{30,}|discord(?:app)?\.com\/api\/webhooks\/\d+\/[\w-]{30,}|webhook\.office\.com\/webhookb2\/[\w@/-]{30,}|\/open-apis\/bot\/v2\/hook\/[\w-]{30,}|\/(?:robot|webhook)\/send\?(?:access_token|key)=[\w-]{30,}|api\.telegram\.org\/bot\d+:[\w-]{30,}/g,
};

const ADDRESS_PASSWORD = /(:\/\/([^\s/:@]{0,200}):)([^\s/@]{1,500})(?=@([\w.-]+))/g;
const PLACEHOLDER = /EXAMPLE|x{8}|X{8}/;
const PLACEHOLDER_PASSWORD =
  /^(?:[$<{%[*].*|x+|\.+|(?:my|your)?[_-]?(?:pass(?:word|wd)?|pwd?|secret|token)|changeme|test)$/i;
const LOCAL_HOST = /^(?:localhost|127\.0\.0\.1)$/;

/**
 * The kinds of secret in a text, never the secrets themselves. `known` are values that must not get
 * out whatever they look like. Placeholders, as manuals and tests write them, raise no alarm.
 */
export function findSecrets(text: string, known: readonly string[] = []): string[] {
  const kinds = Object.entries(SHAPES)
    .filter(([, shape]) => text.match(shape)?.some((found) => !PLACEHOLDER.test(found)))
    .map(([kind]) => kind);
  if ([...text.matchAll(ADDRESS_PASSWORD)].some(isRealPassword)) kinds.push('password in an address');
  if (known.flatMap(formsOf).some((form) => text.includes(form))) kinds.push('stored secret');
  return kinds;
}

/** Masks all that `findSecrets` finds, and placeholders too: a needless mask costs nothing. */
export function redact(text: string, known: readonly string[] = []): string {
  return Object.values(SHAPES)
    .reduce((rest, shape) => rest.replaceAll(shape, MASK), redactKnown(text, known))
    .replace(ADDRESS_PASSWORD, `$1${MASK}`);
}

/** Masks these values alone, for text in which a made-up token may be the very subject. */
export function redactKnown(text: string, known: readonly string[]): string {
  const found: [start: number, end: number][] = [];
  for (const value of known) {
    for (const form of formsOf(value)) {
      for (let at = text.indexOf(form); at >= 0; at = text.indexOf(form, at + form.length))
        found.push([at, at + form.length]);
    }
  }
  // Values that overlap get one mask. One after the other, the first would hide the second's start.
  let masked = '';
  let done = 0;
  for (const [start, end] of found.toSorted(([a], [b]) => a - b)) {
    if (start >= done) masked += text.slice(done, start) + MASK;
    done = Math.max(done, end);
  }
  return masked + text.slice(done);
}

function isRealPassword([, , user, password = '', host = '']: RegExpExecArray): boolean {
  return password !== user && !PLACEHOLDER_PASSWORD.test(password) && !LOCAL_HOST.test(host);
}

/** Every string of a report is searched for the same values. */
const cachedForms = new Map<string, readonly string[]>();

function formsOf(value: string): readonly string[] {
  if (cachedForms.size > MOST_CACHED) cachedForms.clear();
  const forms =
    cachedForms.get(value) ?? (value.length < SHORTEST_KNOWN ? [] : [...new Set(encodings(value))]);
  cachedForms.set(value, forms);
  return forms;
}

function encodings(value: string): string[] {
  const bytes = Array.from(new TextEncoder().encode(value));
  const inAddress = encodeURIComponent(value.toWellFormed());
  const inJson = JSON.stringify(value).slice(1, -1);
  return [
    value,
    inAddress,
    inAddress.replace(/%../g, (code) => code.toLowerCase()),
    new URLSearchParams({ '': value }).toString().slice(1),
    inJson,
    inJson.replaceAll('/', '\\/'),
    bytes.map((byte) => byte.toString(16).padStart(2, '0')).join(''),
    ...base64Forms(bytes.map((byte) => String.fromCharCode(byte)).join('')).flatMap((form) => [
      form,
      form.replaceAll('+', '-').replaceAll('/', '_'),
      encodeURIComponent(form),
    ]),
  ];
}

/** Inside longer base64, as in a Basic header, a value reads one of three ways, by where it starts. */
function base64Forms(bytes: string): string[] {
  const inner = [0, 1, 2].map((offset) =>
    btoa(' '.repeat(offset) + bytes).slice(
      Math.ceil((offset * 4) / 3),
      Math.floor(((offset + bytes.length) * 4) / 3),
    ),
  );
  return [btoa(bytes), ...inner];
}
