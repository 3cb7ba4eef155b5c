import { join } from 'node:path';
import { type Environment, MINUTE } from '../../../core/basics.ts';
import type { ProcessContext } from '../../process/context.ts';
import { quote } from '../../process/quote.ts';
import type { BareClone } from '../git/bare-clone.ts';
import { failGit, gitEnvironment, ownerPath } from '../git/run.ts';
import { ownerTools } from '../toolchain/owner-tools.ts';
import { deniedPaths } from './confinement.ts';
import { runSandboxed } from './run.ts';

const LONGEST_LISTING = 64_000_000;

export interface GitInSandbox {
  readonly tree: string;
  readonly script: string;
  readonly input?: string;
  /** A git folder of Loop X's own. With it the worktree is read-only and its `.git` is never consulted. */
  readonly gitFolder?: string;
}

/** Runs Loop X's own git commands on a worktree that something else has touched. They get no network. */
export async function gitInSandbox(
  context: ProcessContext,
  clone: BareClone,
  { tree, script, input, gitFolder }: GitInSandbox,
): Promise<string> {
  const env: Environment = {
    ...gitEnvironment(),
    PATH: ownerPath(context).join(':'),
    GIT_DIR: gitFolder ?? join(tree, '.git'),
    GIT_WORK_TREE: tree,
  };
  const confinement = {
    worktree: tree,
    denied: await deniedPaths(context),
    readable: [clone.folder, ...(await ownerTools(context)).readable],
    writable: gitFolder ? [gitFolder] : [],
    hosts: [],
    ports: [],
    env,
  };
  let output = '';
  let errors = '';
  const { exitCode } = await runSandboxed(context, confinement, {
    script: `set -e -o pipefail\n${script}`,
    access: gitFolder ? 'read' : 'edit-with-git',
    input,
    timeoutMs: 15 * MINUTE,
    onStdout(text) {
      output += text;
      if (output.length > LONGEST_LISTING) failGit('too many files');
    },
    onStderr: (text) => (errors = (errors + text).slice(-2000)),
  });
  if (exitCode !== 0) failGit(errors);
  return output;
}

/** Makes a checkout's tracked files exactly this commit's. Never for one that an agent has been in. */
export async function resetTo(
  context: ProcessContext,
  clone: BareClone,
  tree: string,
  commit: string,
): Promise<void> {
  const script = `git fetch --quiet --no-tags --no-recurse-submodules ${quote(clone.folder)} ${commit}
    git update-index -q --ignore-submodules --refresh || true
    git reset --quiet --hard ${commit}`;
  await gitInSandbox(context, clone, { tree, script });
}
