import { json } from '../loopback.ts';
import type { Routes } from '../routes.ts';
import { notFound, type ProjectCall } from './call.ts';
import type { Project } from './project.ts';
import { mergeRequestView, page } from './views.ts';

export const repositoryRoutes: Routes<ProjectCall> = {
  'GET /repository/tags': async ({ project, url }) => {
    const format = '--format=%(refname:strip=2) %(objectname) %(*objectname)';
    const lines = (await project.git('tag', '--sort=creatordate', format)).split('\n').filter(Boolean);
    return page(url, lines, (line) => {
      const [name, target, peeled] = line.split(' ');
      return { name, target, commit: { id: peeled || target } };
    });
  },
  'GET /repository/commits': async ({ project, url, params }) =>
    page(
      url,
      (await log(project, params.ref_name ?? project.defaultBranch)).toReversed(),
      (commit) => commit,
    ),
  'GET /repository/commits/:sha': async ({ project }, sha) => {
    const [commit] = await log(project, sha, '--max-count=1');
    return commit ? json(200, commit) : notFound('Commit');
  },
  'GET /repository/commits/:sha/merge_requests': async ({ project, url }, sha) => {
    const found = [];
    for (const request of project.mergeRequests) {
      const { merged, head, targetBranch } = request;
      const commits = await log(project, `${merged?.onto ?? targetBranch}..${head}`);
      if (merged?.commit === sha || commits.some(({ id }) => id === sha)) found.push(request);
    }
    return page(url, found, mergeRequestView);
  },
};

/** Newest first, and none for a revision that does not exist. */
async function log(project: Project, revisions: string, ...options: string[]) {
  const format = '--format=%H%n%P%n%an%n%B';
  const output = await project
    .git('log', '-z', '--date-order', format, ...options, '--end-of-options', revisions, '--')
    .catch(() => '');
  return output
    .split('\0')
    .filter(Boolean)
    .map((entry) => {
      const [id, parents = '', author, ...lines] = entry.split('\n');
      return {
        id,
        parent_ids: parents.split(' ').filter(Boolean),
        author_name: author,
        title: lines[0],
        message: lines.join('\n'),
        web_url: `${project.url}/-/commit/${id}`,
      };
    });
}
