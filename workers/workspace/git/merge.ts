import { t } from '../../../core/i18n/index.ts';
import { fail } from '../../../core/problem.ts';
import type { DraftMerge } from '../types.ts';
import { checkCommit, type BareClone } from './bare-clone.ts';
import { commitTree, LOOP_X } from './commit.ts';
import { failGit, fieldsOf } from './run.ts';

/** The tree that merging two commits gives, or undefined if they conflict. No worktree is involved. */
export async function mergedTree(
  clone: BareClone,
  ours: string,
  theirs: string,
): Promise<string | undefined> {
  const { tree, isClean } = await merge(clone, ours, theirs);
  return isClean ? tree : undefined;
}

export async function draftMerge(clone: BareClone, ours: string, theirs: string): Promise<DraftMerge> {
  const { tree, conflicts } = await merge(clone, ours, theirs);
  const commit = await commitTree(clone, {
    tree,
    base: ours,
    merged: theirs,
    author: LOOP_X,
    message: 'Draft of a merge',
  });
  return { ours, theirs, commit, conflicts };
}

async function merge(
  clone: BareClone,
  ours: string,
  theirs: string,
): Promise<{ tree: string; conflicts: string[]; isClean: boolean }> {
  const flags = ['--write-tree', '--no-messages', '--name-only', '-z'];
  const { ok, stdout, stderr } = await clone.attempt([
    'merge-tree',
    ...flags,
    checkCommit(ours),
    checkCommit(theirs),
  ]);
  const [tree = '', ...conflicts] = fieldsOf(stdout.toString());
  if (/^[0-9a-f]{40}$/.test(tree)) return { tree, conflicts, isClean: ok && conflicts.length === 0 };
  if (!stderr.includes('usage:')) failGit(stderr);
  return fail('unsupported', t('Joining two changes needs git 2.38 or later.'), { fix: t('Update git.') });
}
