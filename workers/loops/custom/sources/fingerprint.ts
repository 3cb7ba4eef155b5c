import { shortHash } from '../../../../connectors/short-hash.ts';

/** Stands for a text of any length in a key or a revision. */
export function fingerprint(...parts: readonly unknown[]): string {
  return shortHash(JSON.stringify(parts));
}
