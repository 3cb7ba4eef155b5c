import { createHash } from 'node:crypto';
import { cpSync } from 'node:fs';
import { mkdir, readdir, readFile, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { ROOT, type Scratch } from '../harness/index.ts';
import { displayVariables } from '../harness/programs.ts';
import { runSampleJob } from '../harness/sample-job.ts';
import { expect, test } from '../harness/test.ts';
import { git } from '../stand-ins/gitlab/repository.ts';
import { commandIn, jsonIn } from './command.ts';

const NOT_SOURCE = new Set(['.git', '.toolchain', 'dist', 'node_modules', 'release', 'test-results']);

/** Most of an install's bytes and time. Neither the build nor the app may need one of them. */
const NOT_FOR_BUILDING =
  /claude-code|codex|gemini-cli|opencode|pi-coding-agent|playwright|axe-core|vitest|emulate|oauth2-mock|fast-check|oxlint|prettier|knip|cruiser|^typescript|@types|@swc|resvg|electron-builder/;

// With an empty cache, an install fetches every package.
test.describe.configure({ timeout: 900_000 });

/** The checkout as it stands, with nothing installed or built. */
async function copySource(scratch: Scratch): Promise<string> {
  const copy = join(scratch.folder, 'clone');
  for (const name of await readdir(ROOT)) {
    if (!NOT_SOURCE.has(name)) cpSync(join(ROOT, name), join(copy, name), { recursive: true });
  }
  return copy;
}

/** Leaves the copy as set-up would, with links to this checkout's packages. */
async function lendPackages(copy: string): Promise<void> {
  const [own, lent] = [join(ROOT, 'node_modules'), join(copy, 'node_modules')];
  await mkdir(lent);
  for (const name of await readdir(own)) {
    if (!name.startsWith('.')) await symlink(join(own, name), join(lent, name));
  }
  const lock = await readFile(join(copy, 'package-lock.json'));
  await writeFile(join(lent, '.lock-hash'), createHash('sha256').update(lock).digest('hex'));
}

async function publishByGit(copy: string): Promise<string> {
  const manifest = JSON.parse(await readFile(join(copy, 'package.json'), 'utf8'));
  manifest.devDependencies = Object.fromEntries(
    Object.entries(manifest.devDependencies).filter(([name]) => !NOT_FOR_BUILDING.test(name)),
  );
  await writeFile(join(copy, 'package.json'), JSON.stringify(manifest));
  await git(copy, ['init', '--initial-branch=main']);
  await git(copy, ['add', '--all']);
  await git(copy, ['commit', '-m', 'Copy the checkout'], 'owner');
  return `git+${pathToFileURL(copy).href}`;
}

/** npm keeps this machine's registry and cache. Only the installed command runs in the scratch home. */
function npm(cwd: string, ...args: string[]) {
  return execa('npm', [...args, '--prefer-offline', '--no-audit', '--no-fund'], { cwd });
}

async function installAndRunTheJob(scratch: Scratch, source: string): Promise<void> {
  const prefix = join(scratch.folder, 'global');
  await npm(scratch.folder, 'install', '--global', '--install-links', '--prefix', prefix, source);
  const program = [join(prefix, 'bin', 'loopx')] as const;
  Object.assign(scratch.env, displayVariables());

  const run = await runSampleJob(commandIn(scratch, program), join(scratch.folder, 'tally'));
  expect(run.items.map(({ outcome }) => outcome)).toEqual(['fixed']);
  expect(await jsonIn(scratch, program)('sample')).toMatchObject({ kind: 'issues' });
  expect(await jsonIn(scratch, program)('open')).toEqual({ opened: true });
}

test('the package from a git URL runs the issues loop', async ({ scratch }) => {
  await installAndRunTheJob(scratch, await publishByGit(await copySource(scratch)));
});

test('the package from npm pack runs the issues loop', async ({ scratch }) => {
  const copy = await copySource(scratch);
  await lendPackages(copy);
  await npm(copy, 'pack');
  const file = (await readdir(copy)).find((name) => name.endsWith('.tgz'));
  await installAndRunTheJob(scratch, join(copy, String(file)));
});
