import { mkdir, mkdtemp, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { commitOf } from '../../core/goals/testing/goal.ts';
import { dataSubfolder, removeFolder } from '../../workers/workspace/folders.ts';
import { agentPlace, writeRecord } from '../../workers/workspace/record.ts';

const CHANGE = {
  files: [{ path: 'a.ts', status: 'modified', added: 1, removed: 1 }],
  diff: '+2',
  diffIsCut: false,
};
const passed = (command) => ({ name: 'test', command, status: 'passed', seconds: 1, output: '' });

/** Stand-ins for git and the sandbox. A worktree is a real folder with a real record, which the real tidying judges. */
export function standInGit(laptop, network, services) {
  const { branches } = services.host;
  return {
    openRepository: async (job, id, remote) => ({
      id,
      remote,
      fetch: async () => network.reach('code'),
      head: async (branch) => branches.get(branch),
      contains: async () => true,
      readFile: async () => undefined,
      async push(branch, commit) {
        network.reach('code');
        await network.write('code', job, () => {
          services.count('branch.push', branch);
          branches.set(branch, commit);
        });
      },
      hasPushed: async (branch, commit) => branches.get(branch) === commit,
    }),

    async openWorkspace(job, { id }, { branch, base }) {
      const folder = await mkdtemp(join(await dataSubfolder(job, 'worktrees'), 'tree-'));
      const record = { ...id, branch, base, leftovers: { untracked: [], rewritten: [] } };
      await mkdir(agentPlace(folder).tree, { recursive: true });
      await writeFile(join(agentPlace(folder).tree, 'a.ts'), 'const before = 1;\n'.repeat(1000));
      await writeRecord(folder, record);
      return {
        secrets: [],
        proveSigning: async () => undefined,
        checkBase: async () => [passed('test')],
        async commit() {
          const commit = commitOf(`${branch} ${laptop.now()}`);
          await writeRecord(folder, { ...record, commit });
          return { ...CHANGE, commit, holds: [] };
        },
        check: async (_commit, commands) => commands.map(passed),
        verify: async () => ({ checks: [passed('test')], withoutFix: 'tests-fail' }),
        hasUncommittedWork: async () => false,
        close: async (what) => (what === 'remove' ? removeFolder(folder) : undefined),
      };
    },

    openBareClone: async () => ({
      keep: async () => undefined,
      run: async (words) => words.join(' '),
      attempt: async () => ({ ok: false }),
    }),
    describeCandidate: async () => CHANGE,
    touchesOf: async () => [{ path: 'a.ts' }],
    withOriginalTests: async () => undefined,
    differsFrom: async () => false,
    proveSandbox: async () => undefined,
  };
}
