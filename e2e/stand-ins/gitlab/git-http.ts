import { gitRefusal, passwordOf, runGitBackend } from '../git-backend.ts';
import type { Exchange, Reply } from '../loopback.ts';
import type { Site } from './site.ts';

const WRITE_SCOPES = ['api', 'write_repository'];
const READ_SCOPES = [...WRITE_SCOPES, 'read_repository'];

/** Real git over HTTP: `git http-backend`, behind Basic authentication with a token as the password. */
export async function answerGit(site: Site, exchange: Exchange, path: string, rest: string): Promise<Reply> {
  const token = site.validToken(passwordOf(exchange));
  if (!token) return gitRefusal(401, 'HTTP Basic: Access denied.');
  const project = site.findProject(path);
  if (!project?.members.includes(token.user)) {
    return gitRefusal(404, 'The project you were looking for could not be found.');
  }
  const pushing = `${rest}${exchange.url.search}`.includes('git-receive-pack');
  if (!(pushing ? WRITE_SCOPES : READ_SCOPES).some((scope) => token.scopes.includes(scope))) {
    return gitRefusal(403, `You are not allowed to ${pushing ? 'upload' : 'download'} code.`);
  }
  return runGitBackend(exchange, project.folder, rest, token.user);
}
