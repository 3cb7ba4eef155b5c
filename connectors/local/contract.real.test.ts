import { mkdtemp, realpath, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { git, writeContents } from '../../e2e/stand-ins/gitlab/repository.ts';
import { describeCode } from '../testing/contracts/code.ts';
import { describeIssues } from '../testing/contracts/issues.ts';
import { openAccount } from '../testing/open.ts';

async function start() {
  const root = await realpath(await mkdtemp(join(tmpdir(), 'local-')));
  onTestFinished(() => rm(root, { recursive: true }));
  await git(root, ['init', '--initial-branch=main']);
  await git(root, ['commit', '--allow-empty', '-m', 'Start']);
  return { root, open: (effects) => openAccount('local', { path: root }, undefined, { effects }) };
}

describeIssues(
  'local',
  async () => {
    const { root, open } = await start();
    const folder = join(root, '.loop/issues');
    let count = 0;
    return {
      open,
      projectName: basename(root),
      async addIssue(seed) {
        const name = `${++count}.md`;
        const fields = { ...seed, state: 'open' };
        const save = (more) => {
          const { state, labels, confidential, title, body } = Object.assign(fields, more);
          const head = `state: ${state}\nlabels: [${labels.join(', ')}]\nconfidential: ${confidential}`;
          return writeContents(folder, { files: { [name]: `---\n${head}\n---\n# ${title}\n\n${body}\n` } });
        };
        await save({});
        return {
          address: join(folder, name),
          close: () => save({ state: 'closed' }),
          rewrite: (body) => save({ body }),
          async attach(file, bytes) {
            await writeFile(join(folder, file), bytes);
            return `![shot](${file})`;
          },
        };
      },
    };
  },
  { lacks: ['assignees', 'comments', 'stored writes'] },
);

describeCode(
  'local',
  async () => {
    const { root, open } = await start();
    return {
      open,
      project: 'work',
      async push(branch, files, message) {
        await git(root, ['switch', '--create', branch]);
        await writeContents(root, { files });
        await git(root, ['add', '--all']);
        await git(root, ['commit', '-m', message]);
        await git(root, ['switch', 'main']);
        return git(root, ['rev-parse', branch]);
      },
      openChange: ({ branch }) => ({ change: branch }),
      merge: (branch) => git(root, ['merge', '--no-ff', '--no-edit', branch]),
    };
  },
  { lacks: ['change requests'] },
);
