import type { Project } from '../../core/capabilities/issues.ts';
import { t } from '../../core/i18n/index.ts';
import { hasStatus } from '../http/problems.ts';
import { repositoryNamedBy } from './addresses.ts';
import { RepositoryReply } from './replies.ts';
import { PAGE, type Session } from './session.ts';

export interface Repository extends Project {
  /** How the API's calls name it. */
  readonly at: { readonly owner: string; readonly repo: string };
}

/** By id, path or address. A project's id is the repository's number, which a rename or a transfer keeps. */
export async function findRepository(session: Session, name: string): Promise<Repository> {
  const { api, request, read, transport, host } = session;
  const path = repositoryNamedBy(session.web, name);
  if (!path) {
    throw transport.error({
      kind: 'invalid',
      message: t('“{{name}}” does not name a project on {{host}}.', { name, host }),
      fix: t('Give the repository’s path, such as owner/app, or its web address.'),
    });
  }
  const known = session.repositories.get(path.toLowerCase());
  if (known) return remember(session, known);
  try {
    const call = path.includes('/')
      ? api.repos.get(split(path))
      : request('GET /repositories/{id}', { id: path });
    return remember(session, await read(RepositoryReply, call));
  } catch (error) {
    if (!hasStatus(error, 404)) throw error;
    const { login: username } = await session.me();
    throw transport.error({
      kind: 'not-found',
      message: t('{{host}} has no project {{path}} that {{username}} can see.', { host, path, username }),
      fix: t('Check the path. A fine-grained token sees only the repositories that were selected for it.'),
    });
  }
}

export async function findProject(session: Session, name: string): Promise<Project> {
  return toProject(await findRepository(session, name));
}

/** GitHub's search would offer strangers' repositories, so the person's own list is filtered here. */
export async function listProjects(session: Session, search = ''): Promise<Project[]> {
  const wanted = search.trim().toLowerCase();
  const call = session.api.repos.listForAuthenticatedUser({
    ...PAGE,
    sort: 'pushed',
    ...(!wanted && { page: 1 }),
  });
  return (await session.read(RepositoryReply.array(), call))
    .filter(({ archived, full_name: path }) => !archived && path.toLowerCase().includes(wanted))
    .slice(0, PAGE.per_page)
    .map((reply) => toProject(remember(session, reply)));
}

export function remember({ repositories }: Session, reply: RepositoryReply): Repository {
  const { id, full_name: path } = reply;
  repositories.set(id, reply).set(path.toLowerCase(), reply);
  return { id, path, url: reply.html_url, defaultBranch: reply.default_branch || undefined, at: split(path) };
}

function toProject({ id, path, url, defaultBranch }: Repository): Project {
  return { id, path, url, defaultBranch };
}

function split(path: string): Repository['at'] {
  const [owner = '', repo = ''] = path.split('/');
  return { owner, repo };
}
