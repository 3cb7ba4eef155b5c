import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import { writeAtomically } from '../files.ts';
import { LOOPS_FILE, loopsFileIn } from '../loops/file.ts';

/** What a backup holds beside the ledger, with each one's place. The Python edition's files may lie among them. */
function ownFiles(dataFolder: string): [name: string, place: string][] {
  return [
    [LOOPS_FILE, loopsFileIn(dataFolder)],
    ['instructions/global.md', join(dataFolder, 'instructions/global.md')],
    ['instructions/loops', join(dataFolder, 'instructions/loops')],
  ];
}

export async function copyOwnFiles(dataFolder: string, backup: string): Promise<void> {
  // A link that leads nowhere has nothing to copy.
  const filter = (path: string): boolean => existsSync(path);
  for (const [name, place] of ownFiles(dataFolder))
    await cp(place, join(backup, name), { recursive: true, dereference: true, filter });
}

export function putOwnFilesBack(backup: string, dataFolder: string): void {
  for (const [name, place] of ownFiles(dataFolder)) putBack(join(backup, name), place);
}

/** File by file, so that one which is a link stays one. */
function putBack(copy: string, place: string): void {
  const stats = statSync(copy, { throwIfNoEntry: false });
  if (stats?.isDirectory())
    for (const name of readdirSync(copy)) putBack(join(copy, name), join(place, name));
  else if (stats) writeAtomically(place, readFileSync(copy));
}
