import { startGitHub } from '../../../e2e/stand-ins/github/index.ts';
import { openAccount, stopAfterTest } from '../../testing/open.ts';

/** A GitHub stand-in with one repository, and a connection to it. `as` opens another, with a token of its own. */
export async function openGitHub({ path = 'team/app', ...options } = {}) {
  const github = await stopAfterTest(startGitHub(options));
  const repository = await github.addRepository(path, { files: { 'a.txt': 'one\ntwo\nthree\n' } });
  const settings = { url: github.url, certificate: github.certificate };
  const project = `${repository.id}`;
  return {
    github,
    repository,
    project,
    as: (token, more?, job?) => openAccount('github', { ...settings, ...more }, github.addToken(token), job),
    /** A pull request that rewords the second line of `a.txt`. */
    async addPull({ branch = 'work', ...seed } = {}) {
      await repository.push({ branch, files: { 'a.txt': 'one\n2\nthree\n' } });
      const pull = repository.openPull({ title: 'Reword it', branch, ...seed });
      return { pull, ref: { project, change: `${pull.number}` } };
    },
    writes: () => github.requests.filter(({ method, path: to }) => method !== 'GET' && to !== '/api/graphql'),
    ...(await openAccount('github', settings, github.token)),
  };
}

export const FINE_GRAINED = {
  permissions: {
    contents: 'write',
    issues: 'write',
    pull_requests: 'write',
    actions: 'read',
    statuses: 'read',
  },
};
