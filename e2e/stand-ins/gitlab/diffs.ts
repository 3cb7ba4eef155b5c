// A merge request's diff, worked out by real git.
import type { MergeRequest } from './merge-request.ts';
import { tipOf } from './repository.ts';

export async function diffRefs({ project, head, merged, targetBranch }: MergeRequest) {
  const start = merged?.onto ?? tipOf(project.folder, targetBranch);
  if (!head || !start) return null;
  return { base_sha: await project.git('merge-base', start, head), start_sha: start, head_sha: head };
}

export async function hasConflicts(request: MergeRequest): Promise<boolean> {
  const { project, head, state, targetBranch } = request;
  if (request.hasConflicts !== undefined || !head || state !== 'opened') return request.hasConflicts ?? false;
  return project.git('merge-tree', '--write-tree', targetBranch, head).then(
    () => false,
    () => true,
  );
}

/** With `isCut` past the project's limit on files. A patch past its limit on size is withheld. */
export async function fileDiffs(request: MergeRequest) {
  const { project } = request;
  const refs = await diffRefs(request);
  if (!refs) return { refs, files: [], isCut: false };
  const output = await project.git(
    'diff',
    '--find-renames',
    '--raw',
    '--patch',
    '-z',
    refs.base_sha,
    refs.head_sha,
  );
  const [list = '', text = ''] = output.split('\0\0');
  const patches = `${text}\n`.split(/^(?=diff --git )/m);
  const entries = [...`${list}\0`.matchAll(/:(\d+) (\d+) \w+ \w+ (?:R\d+\0([^\0]+)|(\w))\0([^\0]+)\0/g)];
  const files = entries.map(([, before, after, renamedFrom, letter, path = ''], at) => {
    const diff = /^(?:@@ |Binary files )[^]*/m.exec(patches[at] ?? '')?.[0] ?? '';
    const tooLarge = diff.length > project.diffLimits.patchBytes;
    return {
      old_path: renamedFrom ?? path,
      new_path: path,
      a_mode: letter === 'A' ? '0' : before,
      b_mode: letter === 'D' ? '0' : after,
      diff: tooLarge ? '' : diff,
      new_file: letter === 'A',
      renamed_file: renamedFrom !== undefined,
      deleted_file: letter === 'D',
      collapsed: false,
      too_large: tooLarge,
    };
  });
  return {
    refs,
    files: files.slice(0, project.diffLimits.files),
    isCut: files.length > project.diffLimits.files,
  };
}
