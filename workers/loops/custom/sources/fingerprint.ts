import { createHash } from 'node:crypto';

/** Stands for a text of any length in a key or a revision. */
export function fingerprint(...parts: readonly unknown[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 16);
}
