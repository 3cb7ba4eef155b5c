import { mkdir, mkdtemp, readdir, realpath, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { DAY, type Environment, MINUTE } from '../../core/basics.ts';
import type { ProcessContext } from '../process/context.ts';
import { runGuarded } from '../process/guarded.ts';
import type { Cli } from './driver.ts';

const LARGEST_OUTPUT = 16_000_000;

/** Runs one of the CLI's quick commands, which call no model, and gathers what it prints. */
export async function consult(
  cli: Pick<Cli, 'context' | 'path' | 'env'>,
  args: readonly string[],
  { cwd = '/', env = {} }: { cwd?: string; env?: Environment } = {},
): Promise<{ exitCode: number; stdout: string; stderr: string }> {
  const output = { stdout: '', stderr: '' };
  const gather = (stream: keyof typeof output) => (text: string) => {
    if (output[stream].length < LARGEST_OUTPUT) output[stream] += text;
  };
  const { exitCode } = await runGuarded(cli.context, {
    command: cli.path,
    args,
    cwd,
    env: { ...cli.env, ...env },
    timeoutMs: MINUTE,
    onStdout: gather('stdout'),
    onStderr: gather('stderr'),
  });
  return { exitCode, ...output };
}

/** Gives `use` a private folder in the data folder, where no sandboxed command can look, then removes it. */
export async function withPrivateFolder<T>(
  context: ProcessContext,
  use: (folder: string) => Promise<T>,
): Promise<T> {
  const folder = await makePrivateFolder(context);
  try {
    return await use(folder);
  } finally {
    await remove(folder);
  }
}

export async function makePrivateFolder(context: ProcessContext): Promise<string> {
  const parent = join(await realpath(context.dataFolder), 'agents', 'calls');
  await mkdir(parent, { recursive: true, mode: 0o700 });
  await removeAbandoned(parent);
  return mkdtemp(`${parent}/`);
}

/** A worker that was killed leaves its folder behind. */
async function removeAbandoned(parent: string): Promise<void> {
  for (const name of await readdir(parent)) {
    const found = await stat(join(parent, name)).catch(() => undefined);
    if (found && Date.now() - found.mtimeMs > 7 * DAY) await remove(join(parent, name));
  }
}

/** A folder that will not go is no reason to lose an answer. */
export async function remove(folder: string): Promise<void> {
  await rm(folder, { recursive: true, force: true }).catch(() => undefined);
}

/** Writes a file for the owner's eyes only, and returns its path. */
export type Save = (name: string, content: string | Uint8Array) => Promise<string>;

export function saveIn(folder: string): Save {
  return async (name, content) => {
    const path = join(folder, name);
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, content, { mode: 0o600 });
    return path;
  };
}
