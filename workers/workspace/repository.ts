import type { GitRemote } from '../../core/capabilities/code.ts';
import { t } from '../../core/i18n/index.ts';
import { fail } from '../../core/problem.ts';
import type { ProcessContext } from '../process/context.ts';
import { checkRemote, isLocal } from './git/access.ts';
import { checkCommit, checkLoopBranch, openBareClone } from './git/bare-clone.ts';
import { draftMerge } from './git/merge.ts';
import type { Repository, RepositoryId } from './types.ts';

const LARGEST_FILE = 5_000_000;

/** In the owner's own repository no hook runs, and a branch that is checked out is never moved. */
const QUIET_RECEIVER =
  'git -c core.hooksPath=/dev/null -c core.fsmonitor=false -c receive.denyCurrentBranch=refuse ' +
  '-c receive.autogc=false receive-pack';

/** Opens Loop X's bare clone, making an empty one the first time. Nothing is fetched until asked. */
export async function openRepository(
  context: ProcessContext,
  id: RepositoryId,
  remote: GitRemote,
): Promise<Repository> {
  checkRemote(remote);
  const clone = await openBareClone(context, id);
  const tracking = (branch: string) => `refs/remotes/origin/${branch}`;
  const contains = async (commit: string, ancestor: string) =>
    (await clone.attempt(['merge-base', '--is-ancestor', checkCommit(ancestor), commit])).ok;

  return {
    id,
    remote,
    contains,

    fetch(target = '') {
      // A Mac's disk cannot hold two branches that differ only in case, so other people's are left out.
      // These are patterns, because git fails on a plain name that the remote lacks.
      const patterns = /^[\w./-]+$/.test(target) ? [`${target}*`, 'loop/*'] : ['*'];
      const branches = patterns.map((pattern) => `+refs/heads/${pattern}:${tracking(pattern)}`);
      return clone.fetch(remote, [...branches, '+refs/tags/*:refs/tags/*']);
    },

    async head(branch) {
      const found = await clone.attempt(['show-ref', '--verify', '--hash', tracking(branch)]);
      return found.ok ? found.stdout.toString().trim() : undefined;
    },

    files: async (commit) => (await clone.entries(commit)).map(({ path }) => path),

    async readFile(commit, path) {
      const object = `${checkCommit(commit)}:${path}`;
      const size = await clone.attempt(['cat-file', '-s', object]);
      if (!size.ok || Number(size.stdout.toString()) > LARGEST_FILE) return undefined;
      const file = await clone.attempt(['cat-file', 'blob', object]);
      return file.ok ? file.stdout.toString() : undefined;
    },

    draftMerge: (ours, theirs) => draftMerge(clone, ours, theirs),

    async push(branch, commit) {
      // Both halves are checked, so the refspec can neither force, delete nor name another branch.
      const refspec = `${checkCommit(commit)}:refs/heads/${checkLoopBranch(branch)}`;
      if (!(await clone.resolve(commit))) {
        fail('not-found', t('Loop X’s clone no longer holds commit {{commit}}.', { commit }), {
          fix: t('Run the issue again.'),
        });
      }
      const receiver = isLocal(remote) ? [`--receive-pack=${QUIET_RECEIVER}`] : [];
      const flags = ['--porcelain', '--progress', ...receiver];
      await clone.exchange(remote, 'push', ['push', ...flags, '--', remote.url, refspec]);
      await clone.run(['update-ref', tracking(branch), commit]);
    },

    async hasPushed(branch, commit) {
      checkCommit(commit);
      const ref = `refs/heads/${checkLoopBranch(branch)}`;
      const listing = await clone.exchange(remote, 'read', ['ls-remote', '--', remote.url, ref]);
      if (!listing.split('\n').some((line) => line.endsWith(`\t${ref}`))) return false;
      // A person may have pushed on top of it since.
      await clone.fetch(remote, [`+${ref}:${tracking(branch)}`]);
      return contains(tracking(branch), commit);
    },
  };
}
