import { expect, test } from 'vitest';
import {
  AUTHOR,
  commitFiles,
  FIX,
  git,
  problemOf,
  RUN_TESTS,
  scratchProject,
  write,
} from '../../workspace/testing/project.ts';
import { IssuesSettings } from './manifest.ts';
import { requestLead } from './request.ts';

const BLANK = {
  language: 'en',
  summary: 'Short.',
  title: 'Add',
  cause: '',
  change: '',
  reply: '',
  lesson: '',
};

/** Real git, sandbox and checks. The code host, the agents and main's memory are stand-ins. */
function fixer(project = {}) {
  const { context, origin } = scratchProject();
  const host = {
    project: async () => ({
      id: '1',
      path: 'team/app',
      url: 'https://code.example/team/app',
      defaultBranch: 'main',
    }),
    images: async () => ({ images: [], skipped: [] }),
    remote: async () => ({ url: origin }),
    changeFrom: async () => undefined,
    author: async () => AUTHOR,
  };
  const turn = {
    agent: 'claude',
    loop: { use: ['code'] },
    job: {
      ...context,
      grant: { accounts: [{ id: 'code', type: 'gitlab' }] },
      host: async (name, input) => (name === 'mask' ? input.text : []),
      capability: async () => host,
    },
    recall: async () => undefined,
    remember: async () => {},
  };
  const settings = IssuesSettings.parse({ projects: [{ project: 'team/app', test: RUN_TESTS, ...project }] });
  async function work(more, { files = {}, ...answer } = {}) {
    const request = {
      key: 'k',
      project: { path: 'team/app' },
      title: '7 sums',
      text: '',
      origin: { reference: 'chat' },
      ...more,
    };
    const task = await (await requestLead(turn, settings, request)).open();
    return task.work({
      record() {},
      async ask({ access }) {
        if (access.mode === 'sealed') return { agrees: true, weakensTests: false, reason: '' };
        write(access.confinement.worktree, files);
        return { ...BLANK, outcome: 'fixed', ...answer };
      },
    });
  }
  return { origin, work };
}

test('a set-up that CI failed on can be mended, and only the code host hears of it', async () => {
  const { origin, work } = fixer({ setup: 'test -f pinned.txt' });
  const failedCommit = git(origin, 'rev-parse', 'main');
  commitFiles(origin, { 'later.txt': 'More.\n' });
  const report = await work({ failedCommit }, { files: { ...FIX, 'pinned.txt': '1\n' } });
  expect(report).toMatchObject({ outcome: 'fixed', summary: 'Short.', precondition: undefined });
  expect(report.proposals.map(({ effect }) => effect)).toMatchObject([
    { kind: 'branch.push', branch: expect.stringMatching(/^loop\/sums-/) },
    { kind: 'change.open', target: 'main', resolves: undefined },
  ]);
});

test('a question about a request comes to the owner whole, and writes nothing', async () => {
  const report = await fixer().work({}, { outcome: 'asked', reply: 'Which sums?' });
  expect(report).toMatchObject({ outcome: 'asked', summary: 'Which sums?', proposals: [] });
});

test('a branch without the failed commit, or a project on another host, is refused', async () => {
  const { work } = fixer();
  expect(await problemOf(work({ failedCommit: 'a'.repeat(40) }))).toMatchObject({ kind: 'conflict' });
  const project = { path: 'team/app', url: 'https://elsewhere.example/team/app' };
  expect(await problemOf(work({ project }))).toMatchObject({ kind: 'not-found' });
});
