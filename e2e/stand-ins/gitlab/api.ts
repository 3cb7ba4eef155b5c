import { z } from 'zod';
import { json, type Exchange, type Reply } from '../loopback.ts';
import type { Routes } from '../routes.ts';
import { dispatch, notFound, type Call, type ProjectCall } from './call.ts';
import { issueRoutes, listIssues } from './issue-routes.ts';
import { listMergeRequests, mergeRequestRoutes } from './merge-request-routes.ts';
import { pipelineRoutes } from './pipeline-routes.ts';
import type { Project } from './project.ts';
import { repositoryRoutes } from './repository-routes.ts';
import { reviewRoutes } from './review-routes.ts';
import { hasExpired, type AccessToken, type Site } from './site.ts';
import { todoView } from './todos.ts';
import { page, projectView, userView } from './views.ts';

const siteRoutes: Routes<Call> = {
  'GET /user': ({ site, token: { user } }) =>
    json(200, { ...userView(site, user), email: `${user}@example.com`, commit_email: `${user}@example.com` }),
  'GET /personal_access_tokens/self': ({ token }) =>
    json(200, { name: 'Loop X', active: true, scopes: token.scopes, expires_at: token.expiresAt ?? null }),
  'GET /issues': (call) =>
    listIssues(
      call,
      projectsOf(call).flatMap((project) => project.issues),
      'created_by_me',
    ),
  'GET /merge_requests': (call) =>
    listMergeRequests(
      call,
      projectsOf(call).flatMap((project) => project.mergeRequests),
      'created_by_me',
    ),
  'GET /todos': ({ site, token, url, params: { state = 'pending' } }) =>
    page(
      url,
      site.todos.filter((todo) => todo.user === token.user && todo.state === state),
      todoView,
    ),
  'GET /projects': (call) => {
    const { search = '', search_namespaces: inGroups, archived } = call.params;
    const nameOf = ({ path }: Project): string => (inGroups === 'true' ? path : path.replace(/.*\//, ''));
    const found = projectsOf(call)
      .filter((project) => nameOf(project).toLowerCase().includes(search.toLowerCase()))
      .filter((project) => archived === undefined || `${project.archived}` === archived);
    return page(call.url, found, projectView);
  },
};

const projectRoutes: Routes<ProjectCall> = {
  'GET /': ({ project }) => json(200, projectView(project)),
  'GET /uploads/:secret/:file': ({ project }, secret, file) => {
    const body = project.uploads.get(`/uploads/${secret}/${file}`);
    return body
      ? { status: 200, headers: { 'content-type': 'application/octet-stream' }, body }
      : notFound('Upload');
  },
  'GET /members/all/:id': ({ site, project }, id) => {
    const name = project.members.find((each) => `${site.userId(each)}` === id);
    return name
      ? json(200, { ...userView(site, name), access_level: project.accessLevel(name) })
      : notFound('Member');
  },
  ...issueRoutes,
  ...mergeRequestRoutes,
  ...reviewRoutes,
  ...pipelineRoutes,
  ...repositoryRoutes,
};

/** Answers a request for `path`, which is what follows `/api/v4`. */
export function answerApi(site: Site, exchange: Exchange, path: string): Reply | Promise<Reply> {
  const { request, method, url, body } = exchange;
  const secret = String(request.headers['private-token'] ?? request.headers.authorization).replace(
    /^Bearer /,
    '',
  );
  const token = site.validToken(secret);
  if (!token) return unauthorized(site.tokens.get(secret));
  const accepted = scopesFor(method, path);
  if (accepted && !accepted.some((scope) => token.scopes.includes(scope))) {
    const description = 'The request requires higher privileges than provided by the access token.';
    return json(403, {
      error: 'insufficient_scope',
      error_description: description,
      scope: accepted.join(' '),
    });
  }

  const sent = z.record(z.string(), z.unknown()).parse(JSON.parse(body.toString() || '{}'));
  const fields = z.record(z.string(), z.coerce.string()).parse(sent);
  const call = { site, token, url, sent, params: { ...Object.fromEntries(url.searchParams), ...fields } };
  const [, encoded, rest = ''] = /^\/projects\/([^/]+)(.*)$/.exec(path) ?? [];
  if (!encoded) return dispatch(siteRoutes, `${method} ${path}`, call);

  const name = decodeURIComponent(encoded);
  const project = site.findProject(name);
  if (!project?.members.includes(token.user)) return notFound('Project');
  if (project.formerPaths.includes(name)) {
    if (method !== 'GET') return json(405, { message: 'Non GET methods are not allowed for moved projects' });
    return {
      status: 301,
      headers: { location: `${site.url}/api/v4/projects/${project.id}${rest}${url.search}` },
    };
  }
  if (project.archived && method !== 'GET') return json(403, { message: '403 Forbidden' });
  return dispatch(projectRoutes, `${method} ${rest || '/'}`, { ...call, project });
}

function projectsOf({ site, token }: Call): Project[] {
  return site.projects.filter((project) => project.members.includes(token.user));
}

function scopesFor(method: string, path: string): string[] | undefined {
  if (path === '/personal_access_tokens/self') return undefined;
  if (path === '/user') return ['read_user', 'api', 'read_api'];
  return method === 'GET' ? ['api', 'read_api'] : ['api'];
}

function unauthorized(token: AccessToken | undefined): Reply {
  if (!token) return json(401, { message: '401 Unauthorized' });
  const description = hasExpired(token) ? 'Token is expired.' : 'Token was revoked.';
  return json(401, { error: 'invalid_token', error_description: description });
}
