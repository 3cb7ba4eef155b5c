import { mkdtemp, realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { t } from '../../core/i18n/index.ts';
import { fail } from '../../core/problem.ts';
import type { ProcessContext } from '../process/context.ts';
import { collectWork } from './collect.ts';
import { optional, removeFolder } from './folders.ts';
import type { BareClone } from './git/bare-clone.ts';
import { commitRoot, commitTree, LOOP_X } from './git/commit.ts';

const INSTALLED = ['node_modules/', '.venv/'];

/** Stores a folder's files in the clone as `branch` of its remote. The folder is only read, in the sandbox. */
export async function importFolder(
  context: ProcessContext,
  clone: BareClone,
  path: string,
  branch: string,
): Promise<string> {
  const tree =
    (await optional(realpath(path))) ??
    fail('not-found', t('The folder {{path}} does not exist, or Loop X may not open it.', { path }));
  const base = await commitRoot(clone);
  const folder = await mkdtemp(join(clone.projectFolder, 'import-'));
  const files = await collectWork(
    context,
    { clone, base, tree, folder },
    { untracked: INSTALLED, rewritten: [] },
  ).finally(() => removeFolder(folder));
  const [tooLarge] = files.tooLarge;
  if (tooLarge !== undefined) {
    fail('project', t('{{path}} is too large to copy, from {{file}} on.', { path, file: tooLarge }), {
      fix: t('List what is not needed in a .gitignore file there, or make the folder a git repository.'),
    });
  }
  const commit = await commitTree(clone, {
    tree: files.tree,
    base,
    author: LOOP_X,
    message: 'The folder as it was',
  });
  await clone.run(['update-ref', `refs/remotes/origin/${branch}`, commit]);
  return commit;
}
