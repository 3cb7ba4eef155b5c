import { t } from '../../../core/i18n/index.ts';
import { fail } from '../../../core/problem.ts';
import { checkCommit, type BareClone } from './bare-clone.ts';
import { failGit } from './run.ts';

/** The tree that merging two commits gives, or undefined if they conflict. No worktree is involved. */
export async function mergedTree(
  clone: BareClone,
  ours: string,
  theirs: string,
): Promise<string | undefined> {
  const { ok, stdout, stderr } = await clone.attempt([
    'merge-tree',
    '--write-tree',
    '--no-messages',
    checkCommit(ours),
    checkCommit(theirs),
  ]);
  const [tree = '', ...conflicts] = stdout.toString().trim().split('\n');
  if (/^[0-9a-f]{40}$/.test(tree)) return ok && conflicts.length === 0 ? tree : undefined;
  if (!stderr.includes('usage:')) failGit(stderr);
  return fail('unsupported', t('Joining two changes needs git 2.38 or later.'), { fix: t('Update git.') });
}
