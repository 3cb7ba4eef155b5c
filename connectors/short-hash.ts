import { hash } from 'node:crypto';

/** Stands for a text of any length. Stored keys and branch names hold it, so it must never change. */
export function shortHash(text: string, length = 16): string {
  return hash('sha256', text).slice(0, length);
}
