import { clip, stripControls } from '../../../core/text/plain.ts';
import { redact } from '../../../core/text/secrets.ts';

/** Of an overlong line, this many characters are held from each end. */
const EDGE = 4000;
/** Stands where the middle of a line was dropped. It is no character, so no real text has it. */
const GAP = '\uffff';
const SHOWN_START = 350;
const SHOWN_END = 150;
const MASK = '[redacted]';

/** Before each line on GitHub, and on GitLab with a stream's number, where `+` continues the line before. */
const TIMESTAMP = /^\ufeff?\d{4}-\d\d-\d\dT[\d:.]{8,20}Z(?: [0-9a-f]{2}[OE]([ +])| |$)/;
const SECTION = /section_(?:start|end):\d+:[\w.-]+(?:\[[^\]\r]{0,200}\])?\r?/g;
const GROUP = /^##\[(?:group|endgroup)\]/;
const NAMED_SECRET =
  /((?:token|secret|passw(?:or)?d|(?:api|access|private|secret)[_-]?key)["']?(?:=|: ?))(?:"[^"]{6,}"|'[^']{6,}'|[^\s"'&]{8,})/gi;
const CREDENTIALS = /(\bauthorization["']?[:=] ?["']?(?:\w+ )?|--(?:password|token) )[^\s"']{6,}/gi;
const KEY_MATERIAL = /[A-Za-z0-9+/]{20,}={0,2}|^[A-Za-z0-9+/=]+$/g;

export function bounded(raw: string): string {
  return raw.length > 2 * EDGE + 1 ? `${raw.slice(0, EDGE)}${GAP}${raw.slice(-EDGE)}` : raw;
}

export function withoutTimestamp(raw: string): { text: string; continues: boolean } {
  const [stamp = '', flag] = TIMESTAMP.exec(raw) ?? [];
  return { text: raw.slice(stamp.length), continues: flag === '+' };
}

/** What a terminal would leave on show: a progress bar's last state, and no colours or folding marks. */
export function visible(raw: string): string {
  const states = raw.replace(SECTION, '').split('\r');
  for (const state of states.toReversed()) {
    const text = stripControls(state).replace(GROUP, '').trimEnd();
    if (text) return text;
  }
  return '';
}

/** For a line inside a private key, which no pattern knows once it is apart from the key's first line. */
export function withoutKeyMaterial(text: string): string {
  return text.replace(KEY_MATERIAL, MASK);
}

/** The line as anyone may see it. Secrets are masked before it is shortened, or half of one would show. */
export function publishable(text: string, known: readonly string[]): string {
  const safe = redact(withoutSeveredWords(text), known)
    .replace(CREDENTIALS, `$1${MASK}`)
    .replace(NAMED_SECRET, `$1${MASK}`);
  if (safe.length <= SHOWN_START + SHOWN_END) return safe;
  return `${clip(safe, SHOWN_START)}${safe.slice(-SHOWN_END).toWellFormed()}`;
}

/** A word that the gap runs through may be part of a secret that can no longer be recognised. */
function withoutSeveredWords(text: string): string {
  if (!text.includes(GAP)) return text;
  return text
    .split(' ')
    .map((word) => (word.includes(GAP) ? '…' : word))
    .join(' ');
}
