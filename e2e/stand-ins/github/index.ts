import { randomBytes } from 'node:crypto';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gitRefusal, passwordOf, runGitBackend } from '../git-backend.ts';
import { createRepository, type Contents } from '../gitlab/repository.ts';
import { serveOnLoopback, type Exchange, type Loopback, type Reply } from '../loopback.ts';
import { createAuthority } from '../private-authority.ts';
import { answerApi } from './api.ts';
import { Repository } from './repository.ts';
import { OWNER, Site, type AccessToken } from './site.ts';

export interface GitHubStandIn extends Loopback {
  readonly url: string;
  readonly site: Site;
  /** The other host, to which a job's log redirects. */
  readonly fileStore: Loopback;
  /** The owner's classic token, with the `repo` scope. */
  readonly token: string;
  /** With `https`: the private authority's PEM text. */
  readonly certificate: string | undefined;
  /** A private repository that the owner may push to, whose first commit holds these contents. */
  addRepository(path: string, contents?: Contents): Promise<Repository>;
  /** Fine-grained if it has `permissions`, and classic otherwise. */
  addToken(token?: Partial<AccessToken>): string;
}

/**
 * A stand-in for GitHub Enterprise, written from GitHub's documentation and typed from Octokit's schemas:
 * the REST API, two GraphQL queries, signed downloads and real git over HTTP.
 *
 *     const github = await startGitHub();
 *     const repository = await github.addRepository('team/app', { files: { 'README.md': '# App' } });
 *     repository.addIssue({ title: 'It crashes' }).comment('reporter', 'Only on Mondays.');
 *     github.site.limit = { kind: 'secondary', seconds: 90 };
 */
export async function startGitHub({ https = false } = {}): Promise<GitHubStandIn> {
  const site = new Site(await mkdtemp(join(tmpdir(), 'github-stand-in-')));
  const tls = https ? await createAuthority(site.folder) : undefined;
  const server = await serveOnLoopback((exchange) => answer(site, exchange), tls);
  const fileStore = await serveOnLoopback((exchange) => answerFile(site, exchange), tls);
  site.url = server.origin;
  site.fileStore = fileStore.origin;

  function addToken(token: Partial<AccessToken> = {}): string {
    const secret = [token.permissions ? 'github_pat' : 'ghp', randomBytes(30).toString('hex')].join('_');
    site.tokens.set(secret, { user: OWNER, ...(!token.permissions && { scopes: ['repo'] }), ...token });
    return secret;
  }

  return {
    ...server,
    url: site.url,
    site,
    fileStore,
    token: addToken(),
    certificate: tls?.authority,
    addToken,
    async addRepository(path, contents = {}) {
      const repository = new Repository(site, path);
      await createRepository(repository.folder, 'main');
      await repository.push({ ...contents, message: 'Start the project' });
      site.repositories.push(repository);
      return repository;
    },
    async stop() {
      await Promise.all([server.stop(), fileStore.stop()]);
      await rm(site.folder, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}

function answer(site: Site, exchange: Exchange): Reply | Promise<Reply> {
  const { pathname } = exchange.url;
  if (pathname.startsWith('/api/')) return answerApi(site, exchange, pathname.slice('/api'.length));
  const [, path, rest] = /^\/(.+)\.git(\/.+)$/.exec(pathname) ?? [];
  return path && rest ? answerGit(site, exchange, path, rest) : answerFile(site, exchange);
}

function answerGit(site: Site, exchange: Exchange, path: string, rest: string): Reply | Promise<Reply> {
  const token = site.validToken(passwordOf(exchange));
  if (!token) return gitRefusal(401, 'Invalid username or token.');
  const repository = site.find(path);
  const role = repository?.roles[token.user];
  if (!repository || !role) return gitRefusal(404, 'Repository not found.');
  const mayPush =
    !['read', 'triage'].includes(role) && (token.scopes ?? token.permissions?.contents === 'write');
  if (exchange.url.href.includes('git-receive-pack') && !mayPush) {
    return gitRefusal(403, 'Write access to repository not granted.');
  }
  return runGitBackend(exchange, repository.folder, rest, token.user);
}

function answerFile(site: Site, { url }: Exchange): Reply {
  const file = url.searchParams.has('signature') ? site.files.get(url.pathname) : undefined;
  return file?.() ?? { status: 404, body: '<?xml version="1.0"?><Error><Code>BlobNotFound</Code></Error>' };
}
