import { existsSync } from 'node:fs';
import { lstat, mkdir, readFile, realpath, stat, symlink, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { LARGEST_CONFIG_FILE } from '../agents/config-file.ts';
import type { Start } from './protocol.ts';

/**
 * Shows a CLI its login in a private config folder, which has none of the owner's settings. It is a link, because
 * a copy that renewed its token would sign the owner's terminal out. A CLI that renews by replacing the file
 * breaks the link, so then the newer login is written back.
 */
export async function lendLogin(start: Pick<Start, 'defer'>, original: string, link: string): Promise<void> {
  if (!existsSync(original)) return;
  await mkdir(dirname(link), { recursive: true });
  await symlink(original, link);
  start.defer(async () => {
    // A confined agent could put a link to any of the owner's files here, or above.
    if ((await realpath(link)) !== link) return;
    const [lent, own] = await Promise.all([lstat(link), stat(original)]);
    if (!lent.isFile() || lent.size > LARGEST_CONFIG_FILE) return;
    if (lent.mtimeMs > own.mtimeMs) await writeFile(original, await readFile(link));
  });
}
