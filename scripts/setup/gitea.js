import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isOnPath, run, say, toolchain } from './shell.js';

/** The real server behind the GitHub connector's tests. Debian has none, so it comes from conda-forge. */
export function ensureGitea() {
  const prefix = join(toolchain, 'gitea');
  const finished = join(prefix, '.installed');
  if (process.platform !== 'linux' || existsSync(finished) || isOnPath('gitea')) return;
  if (!isOnPath('micromamba')) {
    say('some tests need Gitea: put `gitea` or `micromamba` on PATH');
    return;
  }
  say('installing Gitea');
  rmSync(prefix, { recursive: true, force: true });
  // It uses the system's git, so it needs none of its dependencies.
  const source = ['--override-channels', '-c', 'conda-forge', '--no-deps', 'gitea=1.25'];
  run('micromamba', ['create', '-qy', '-p', prefix, ...source]);
  writeFileSync(finished, '');
}
