// All that `npm run dist` puts in the app's resources folder: the archive, the binaries beside it and the
// assets. Everything else in the package is Electron's.
import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { createScratch, ROOT } from '../../harness/index.ts';
import type { Measure } from '../measure.ts';

export const measure: Measure = async () => {
  const scratch = await createScratch();
  try {
    const output = join(scratch.folder, 'release');
    await execa(process.execPath, [join(ROOT, 'scripts', 'dist.ts'), '--out', output]);
    const archive = (await filesIn(output)).find((file) => file.endsWith('/app.asar'));
    if (!archive) throw new Error('The package holds no app.asar.');
    const files = await Promise.all((await filesIn(join(archive, '..'))).map((file) => stat(file)));
    const value = files.reduce((sum, { size }) => sum + size, 0) / 1e6;
    return [{ name: 'The packaged app beyond Electron (MB)', value, goal: 40 }];
  } finally {
    await scratch.cleanUp();
  }
};

async function filesIn(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  return entries.filter((entry) => entry.isFile()).map(({ parentPath, name }) => join(parentPath, name));
}
