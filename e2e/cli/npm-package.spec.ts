import { cp, readdir } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { ROOT, type Scratch } from '../harness/index.ts';
import { displayVariables } from '../harness/programs.ts';
import { runSampleJob } from '../harness/sample-job.ts';
import { expect, test } from '../harness/test.ts';
import { git } from '../stand-ins/gitlab/repository.ts';
import { commandIn, jsonIn } from './command.ts';

const NOT_SOURCE = new Set(['.git', '.toolchain', 'dist', 'node_modules', 'release', 'test-results']);

// Each install fetches every package and builds the app.
test.describe.configure({ timeout: 900_000 });

/** The checkout as it stands, in a new repository with nothing installed or built. */
async function freshClone(scratch: Scratch): Promise<string> {
  const clone = join(scratch.folder, 'clone');
  await cp(ROOT, clone, { recursive: true, filter: (path) => !NOT_SOURCE.has(relative(ROOT, path)) });
  await git(clone, ['init', '--initial-branch=main']);
  await git(clone, ['add', '--all']);
  await git(clone, ['commit', '-m', 'Copy the checkout'], 'owner');
  return clone;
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

test('the package from npm pack runs the issues loop', async ({ scratch }) => {
  const clone = await freshClone(scratch);
  await npm(clone, 'pack');
  const file = (await readdir(clone)).find((name) => name.endsWith('.tgz'));
  await installAndRunTheJob(scratch, join(clone, String(file)));
});

test('the package from a git URL runs the issues loop', async ({ scratch }) => {
  await installAndRunTheJob(scratch, `git+${pathToFileURL(await freshClone(scratch)).href}`);
});
