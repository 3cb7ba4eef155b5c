import {
  existsSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { isOutOfRoom } from '../core/disk.ts';
import { t } from '../core/i18n/index.ts';
import { fail } from '../core/problem.ts';

/** A reader sees the old text or the new, never a part. A symlink stays one: its target is replaced. */
export function writeAtomically(path: string, text: string | Uint8Array, { flush = true } = {}): void {
  const target = existsSync(path) ? realpathSync(path) : path;
  const draft = `${target}.${process.pid}.tmp`;
  try {
    mkdirSync(dirname(target), { recursive: true, mode: 0o700 });
    writeFileSync(draft, text, { mode: 0o600, flush });
    renameSync(draft, target);
  } catch (error) {
    if (!isOutOfRoom(error)) throw error;
    rmSync(draft, { force: true });
    fail('storage', t('The disk is full, so {{path}} was not saved.', { path }), {
      fix: t('Free some space and try again.'),
    });
  }
}

/**
 * A text file as editors save it: UTF-8, or UTF-16 with a byte order mark. Undefined when there is none.
 * One of more than `mostBytes` is not opened, and neither is a pipe or a device, which could block for ever.
 */
export function readText(path: string, mostBytes: number, refuse: () => never): string | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return undefined;
  if (!stats.isFile())
    fail('invalid', t('{{name}} is not a text file.', { name: path }), {
      fix: t('Save it as UTF-8 text and try again.'),
    });
  if (stats.size > mostBytes) refuse();
  const bytes = readFileSync(path);
  const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)];
  return new TextDecoder(encoding ?? 'utf-8', { fatal: true }).decode(bytes);
}
