import type { Exchange, Reply } from '../loopback.ts';
import { route } from '../routes.ts';
import { lacksSignOn, notFound, refusal, type Call } from './call.ts';
import { issueRoutes } from './issue-routes.ts';
import { pullRoutes } from './pull-routes.ts';
import { repositoryRoutes } from './repository-routes.ts';
import { siteRoutes } from './site-routes.ts';
import type { AccessToken, Site } from './site.ts';

const PERMISSIONS: readonly (readonly [RegExp, string])[] = [
  [/^\/issues/, 'issues'],
  [/^\/pulls/, 'pull_requests'],
  [/^\/actions/, 'actions'],
  [/\/status$/, 'statuses'],
  // No fine-grained token can be given this one.
  [/\/check-runs$/, 'checks'],
  [/^\/compare/, 'contents'],
];

/** Answers a request for `path`, which is what follows `/api`. */
export async function answerApi(site: Site, exchange: Exchange, path: string): Promise<Reply> {
  const { request, method, url, body } = exchange;
  if (!request.headers['user-agent']) return refusal(403, 'Request forbidden by administrative rules.');
  const token = site.validToken(request.headers.authorization?.replace(/^(?:Bearer|token) /, '') ?? '');
  if (!token) return refusal(401, 'Bad credentials');
  const query = Object.fromEntries(url.searchParams);
  const sent: unknown = JSON.parse(body.toString() || '{}');
  const call = { site, token, url, query, sent, accept: request.headers.accept ?? '' };
  const reply = limited(site) ?? (await dispatch(call, method, path)) ?? notFound();
  return { ...reply, headers: { ...describe(token), ...reply.headers } };
}

async function dispatch(call: Call, method: string, path: string): Promise<Reply | undefined> {
  const { site, token, url } = call;
  const [, name, id, below = ''] =
    /^\/v3\/(?:repos\/([^/]+\/[^/]+)|repositories\/(\d+))(.*)$/.exec(path) ?? [];
  if (!name && !id) {
    const reply = await route(siteRoutes, `${method} ${path}`, call);
    const partial = token.withoutSignOn && { 'x-github-sso': 'partial-results; organizations=1' };
    return reply && { ...reply, headers: { ...reply.headers, ...partial } };
  }

  const repository = site.find(name ?? id ?? '');
  if (!repository?.roles[token.user] || token.scopes?.includes('repo') === false) return undefined;
  if (lacksSignOn(token, repository)) {
    return refusal(403, 'Resource protected by organization SAML enforcement.', {
      'x-github-sso': `required; url=${site.url}/orgs/team/sso?authorization_request=made-up`,
    });
  }
  if (name && repository.formerPaths.includes(name)) {
    const location = `${site.api}/repositories/${repository.id}${below}${url.search}`;
    return refusal(method === 'GET' ? 301 : 307, 'Moved Permanently', { location });
  }
  const [, permission] = PERMISSIONS.find(([pattern]) => pattern.test(below)) ?? [];
  const needed = method === 'GET' ? 'read' : 'write';
  const granted = new Map(Object.entries(token.permissions ?? {})).get(permission ?? '');
  if (token.permissions && permission && granted !== 'write' && granted !== needed) {
    return refusal(403, 'Resource not accessible by personal access token', {
      'x-accepted-github-permissions': `${permission}=${needed}`,
    });
  }
  if (repository.archived && method !== 'GET')
    return refusal(403, 'Repository was archived so is read-only.');
  const routes = { ...repositoryRoutes, ...issueRoutes, ...pullRoutes };
  return route(routes, `${method} ${below || '/'}`, { ...call, repository });
}

function limited({ limit }: Site): Reply | undefined {
  if (!limit || limit.kind === 'graphql') return undefined;
  const { kind, status = 403, seconds } = limit;
  const reset = `${Math.round(Date.now() / 1000) + (kind === 'primary' && seconds ? seconds : 3600)}`;
  return kind === 'primary'
    ? refusal(status, 'API rate limit exceeded.', {
        'x-ratelimit-remaining': '0',
        'x-ratelimit-reset': reset,
      })
    : refusal(status, 'You have exceeded a secondary rate limit.', {
        'x-ratelimit-remaining': '4000',
        'x-ratelimit-reset': reset,
        ...(seconds ? { 'retry-after': `${seconds}` } : {}),
      });
}

function describe({ scopes, expiresAt }: AccessToken): Reply['headers'] {
  const expiry = expiresAt?.toISOString().replace('T', ' ').replace(/\..*/, ' UTC');
  return {
    ...(scopes && { 'x-oauth-scopes': scopes.join(', ') }),
    ...(expiry && { 'github-authentication-token-expiration': expiry }),
  };
}
