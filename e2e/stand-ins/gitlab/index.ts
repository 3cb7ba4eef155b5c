import { randomBytes } from 'node:crypto';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { serveOnLoopback, type Exchange, type Loopback, type Reply } from '../loopback.ts';
import { createAuthority } from '../private-authority.ts';
import { answerApi } from './api.ts';
import { answerGit } from './git-http.ts';
import { Project } from './project.ts';
import { createRepository, type Contents } from './repository.ts';
import { OWNER, Site, type AccessToken } from './site.ts';
import type { Todo } from './todos.ts';

export interface GitLabStandIn extends Loopback, Pick<Site, 'mentions' | 'quickActions'> {
  readonly url: string;
  /** The owner's token, with the `api` scope. */
  readonly token: string;
  /** With `https`: the private authority's PEM text. */
  readonly certificate: string | undefined;
  /** A private project of the owner's, whose first commit holds these contents. */
  addProject(path: string, seed?: Contents & { defaultBranch?: string }): Promise<Project>;
  /** Puts an issue or a merge request on the owner's to-do list. */
  addTodo(target: Todo['target'], more?: Partial<Pick<Todo, 'action' | 'user' | 'body'>>): Todo;
  addToken(token?: Partial<AccessToken>): string;
  revokeToken(token: string): void;
}

/**
 * A stand-in for GitLab, written from its documentation: the REST API and real git over HTTP.
 *
 *     const gitlab = await startGitLab();
 *     const project = await gitlab.addProject('team/app', { files: { 'README.md': '# App' } });
 *     const issue = project.addIssue({ title: 'It crashes' });
 *     issue.comment('reporter', 'Only on Mondays.');
 *     await project.push({ branch: 'fix', files: { 'a.txt': 'new' } });
 *     const request = project.openMergeRequest({ sourceBranch: 'fix', title: 'Fix', reviewers: ['owner'] });
 *     project.addMember('teammate', 'developer');
 *     request.comment('teammate', 'Why?', { position: { path: 'a.txt', line: 1 } }).reply('owner', 'Speed.');
 *     request.runPipeline({ jobs: [{ name: 'test', log: 'Error: no' }] });
 *     gitlab.fault({ kind: 'drop-after-storing', method: 'POST', path: '/notes' });
 */
export async function startGitLab({ https = false, subPath = '' } = {}): Promise<GitLabStandIn> {
  const site = new Site(await mkdtemp(join(tmpdir(), 'gitlab-stand-in-')));
  const prefix = subPath.replace(/^\/*(?=.)/, '/').replace(/\/$/, '');
  const tls = https ? await createAuthority(site.folder) : undefined;
  const server = await serveOnLoopback((exchange) => answer(site, prefix, exchange), tls);
  site.url = server.origin + prefix;

  function addToken(token: Partial<AccessToken> = {}): string {
    const secret = ['glpat', randomBytes(10).toString('hex')].join('-');
    site.tokens.set(secret, { scopes: ['api'], user: OWNER, ...token });
    return secret;
  }

  return {
    ...server,
    url: site.url,
    token: addToken(),
    certificate: tls?.authority,
    mentions: site.mentions,
    quickActions: site.quickActions,
    addToken,
    addTodo(target, { action = 'assigned', user = OWNER, body = target.title } = {}) {
      const todo: Todo = {
        id: site.nextId(),
        target,
        action,
        user,
        body,
        state: 'pending',
        createdAt: site.now(),
      };
      site.todos.push(todo);
      return todo;
    },
    revokeToken(secret) {
      const token = site.tokens.get(secret);
      if (token) token.revoked = true;
    },
    async addProject(path, { defaultBranch = 'main', ...contents } = {}) {
      const project = new Project(site, path, defaultBranch);
      await createRepository(project.folder, defaultBranch);
      await project.push({ ...contents, message: 'Start the project' });
      site.projects.push(project);
      return project;
    },
    async stop() {
      await server.stop();
      await rm(site.folder, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}

function answer(site: Site, prefix: string, exchange: Exchange): Reply | Promise<Reply> {
  const { pathname } = exchange.url;
  if (!pathname.startsWith(`${prefix}/`)) return webPage(404, 'Not Found');
  const path = pathname.slice(prefix.length);
  if (path.startsWith('/api/v4/')) return answerApi(site, exchange, path.slice('/api/v4'.length));
  const [, project, rest] = /^\/(.+)\.git(\/.+)$/.exec(path) ?? [];
  if (project && rest) return answerGit(site, exchange, decodeURIComponent(project), rest);
  if (path === '/users/sign_in') return webPage(200, 'This is a stand-in for GitLab. It has no pages.');
  return { status: 302, headers: { location: `${site.url}/users/sign_in` } };
}

function webPage(status: number, text: string): Reply {
  return { status, headers: { 'content-type': 'text/html' }, body: `<!DOCTYPE html><h1>${text}</h1>` };
}
