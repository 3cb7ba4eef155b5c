import { lstat, mkdir, readdir, realpath, rm } from 'node:fs/promises';
import { join, sep } from 'node:path';
import { execa } from 'execa';
import { shortHash } from '../../connectors/short-hash.ts';
import { HOUR } from '../../core/basics.ts';
import { t } from '../../core/i18n/index.ts';
import { fail } from '../../core/problem.ts';
import type { ProcessContext } from '../process/context.ts';
import { runGuarded } from '../process/guarded.ts';

/** Sandbox rules match real paths, so every path here starts from the data folder's real one. */
export async function dataSubfolder(context: ProcessContext, name: 'repos' | 'worktrees'): Promise<string> {
  const folder = join(context.dataFolder, name);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  return realpath(folder);
}

/** A readable file name that differs for different parts, also where the disk ignores case. */
export function folderName(...parts: string[]): string {
  const words = parts.join('-').replace(/[^a-z0-9]+/gi, '-');
  return `${words.slice(-40).replace(/^-|-$/g, '') || 'x'}-${tagOf(parts)}`;
}

/** Short, because tools put sockets in the TMPDIR below it, and a Mac allows their paths 104 bytes. */
export function worktreePrefix(...parts: string[]): string {
  return `${tagOf(parts)}-`;
}

function tagOf(parts: readonly string[]): string {
  return shortHash(JSON.stringify(parts), 8);
}

export function isWithin(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}

/** For reads where a missing or unreadable file is an ordinary answer. */
export function optional<T>(read: Promise<T>): Promise<T | undefined> {
  return read.catch(() => undefined);
}

export async function exists(path: string): Promise<boolean> {
  return (await optional(lstat(path))) !== undefined;
}

export async function namesIn(folder: string): Promise<string[]> {
  return (await optional(readdir(folder))) ?? [];
}

/** Every entry below a folder, by its relative path. Links are listed and never followed. */
export async function* walk(
  root: string,
  enter: (name: string) => boolean = () => true,
): AsyncGenerator<{ path: string; name: string; isFile: boolean }> {
  const waiting = [''];
  for (let folder = waiting.pop(); folder !== undefined; folder = waiting.pop()) {
    for (const entry of (await optional(readdir(join(root, folder), { withFileTypes: true }))) ?? []) {
      const path = join(folder, entry.name);
      yield { path, name: entry.name, isFile: entry.isFile() };
      if (entry.isDirectory() && enter(entry.name)) waiting.push(path);
    }
  }
}

/** Keeps times, modes and links. Where the disk can (APFS), the copy shares its blocks. */
export async function copyFolder(context: ProcessContext, from: string, to: string): Promise<void> {
  let reason = '';
  for (const flags of process.platform === 'darwin' ? [['-Rpc'], ['-Rp']] : [['-a', '--reflink=auto']]) {
    await removeFolder(to);
    const { exitCode } = await runGuarded(context, {
      command: '/bin/cp',
      args: [...flags, from, to],
      cwd: '/',
      env: {},
      timeoutMs: HOUR,
      onStderr: (text) => (reason = text.slice(0, 300).trim()),
    });
    if (exitCode === 0) return;
  }
  fail('project', t('The project’s files could not be copied: {{reason}}', { reason }), {
    fix: t('Check that the disk has free space.'),
  });
}

export async function removeFolder(folder: string): Promise<void> {
  const remove = () => rm(folder, { recursive: true, force: true, maxRetries: 2 });
  try {
    await remove();
  } catch {
    // Go's module cache, for one, is made of read-only folders.
    await execa('/bin/chmod', ['-R', 'u+rwX', folder], { reject: false });
    await remove();
  }
}

export async function sizeOnDisk(folder: string): Promise<number> {
  const { stdout } = await execa('/usr/bin/du', ['-sk', folder], { reject: false });
  return (Number.parseInt(stdout) || 0) * 1024;
}
