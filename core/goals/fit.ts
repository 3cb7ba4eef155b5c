// Fits text into a number of UTF-8 bytes, never cutting inside a character.
import { bytesOf, startOf } from '../text/bytes.ts';

const GAP = '\n[…]\n';
/** Below this a line says too little to be worth its place. */
const SHORTEST_LINE = 120;

/** Shares room by weight. Whoever wants less than their share leaves the rest to the others. */
export function shareOut(room: number, claims: readonly { want: number; weight: number }[]): number[] {
  const shares = claims.map(() => 0);
  let left = room;
  let weights = claims.reduce((sum, { weight }) => sum + weight, 0);
  const modestFirst = [...claims.entries()].toSorted(([, a], [, b]) => a.want / a.weight - b.want / b.weight);
  for (const [index, { want, weight }] of modestFirst) {
    const share = Math.min(want, Math.floor((left * weight) / weights));
    shares[index] = share;
    left -= share;
    weights -= weight;
  }
  return shares;
}

/** Keeps the start and the end, since a failure's cause is at one or the other. */
export function fitText(text: string, bytes: number): string {
  if (bytesOf(text) <= bytes) return text;
  const half = Math.floor((bytes - bytesOf(GAP)) / 2);
  if (half <= 0) return '';
  const encoded = new TextEncoder().encode(text);
  let from = encoded.length - half;
  while (((encoded[from] ?? 0) & 0xc0) === 0x80) from++;
  return startOf(text, half) + GAP + new TextDecoder().decode(encoded.subarray(from));
}

/** Shortens the longest lines first. Only then does it drop the last ones, and says how many. */
export function fitList(lines: readonly string[], bytes: number): string {
  const whole = lines.join('\n');
  if (bytesOf(whole) <= bytes) return whole;
  const note = (count: number): string => `- (${count} more are left out)`;
  const room = bytes - bytesOf(note(lines.length));
  const claims: { want: number; weight: number }[] = [];
  let least = 0;
  for (const line of lines) {
    const want = bytesOf(line) + 1;
    least += Math.min(want, SHORTEST_LINE);
    if (least > room) break;
    claims.push({ want, weight: 1 });
  }
  if (claims.length === 0) return '';
  const kept = shareOut(room, claims).map((share, index) => {
    const line = lines[index] ?? '';
    return bytesOf(line) < share ? line : `${startOf(line, share - bytesOf('…\n'))}…`;
  });
  return [...kept, ...(kept.length < lines.length ? [note(lines.length - kept.length)] : [])].join('\n');
}
