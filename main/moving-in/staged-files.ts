import { createHash } from 'node:crypto';
import { existsSync, readFileSync, realpathSync, renameSync, rmSync } from 'node:fs';
import { z } from 'zod';
import { writeAtomically } from '../files.ts';
import type { Ledger } from '../ledger/index.ts';

const Staged = z.array(z.object({ path: z.string(), before: z.string() }));

const draftOf = (path: string): string => `${path}.moving-in`;

/**
 * Changes files and the ledger as one. The files are written beside their places first, where a full disk
 * costs nothing; the commit decides; and what a kill leaves undone after it, the next start finishes.
 */
export function commitWithFiles(ledger: Ledger, files: ReadonlyMap<string, string>, write: () => void): void {
  const staged: z.infer<typeof Staged> = [];
  try {
    for (const [given, text] of files) {
      const path = existsSync(given) ? realpathSync(given) : given;
      const before = fingerprint(path);
      writeAtomically(draftOf(path), text);
      staged.push({ path, before });
    }
    ledger.durably(() => {
      write();
      ledger.state.set('staged-files', JSON.stringify(staged));
    });
  } catch (error) {
    for (const { path } of staged) rmSync(draftOf(path), { force: true });
    throw error;
  }
  placeStagedFiles(ledger);
}

export function placeStagedFiles({ state }: Ledger): void {
  const staged = state.get('staged-files');
  if (!staged) return;
  for (const { path, before } of Staged.parse(JSON.parse(staged))) {
    // A file that the owner has edited since is theirs.
    if (existsSync(draftOf(path)) && fingerprint(path) === before) renameSync(draftOf(path), path);
  }
  state.set('staged-files', '');
}

function fingerprint(path: string): string {
  return existsSync(path) ? createHash('sha256').update(readFileSync(path)).digest('hex') : '';
}
