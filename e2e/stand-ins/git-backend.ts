import { spawn } from 'node:child_process';
import { buffer } from 'node:stream/consumers';
import { gitEnvironment } from './gitlab/repository.ts';
import type { Exchange, Reply } from './loopback.ts';

/** Git sends a token as the password of Basic authentication. */
export function passwordOf({ request }: Exchange): string {
  const basic = Buffer.from(
    request.headers.authorization?.replace(/^Basic /i, '') ?? '',
    'base64',
  ).toString();
  return basic.slice(basic.indexOf(':') + 1);
}

/** Real git over HTTP. `path` is what follows the repository in the address, such as `/info/refs`. */
export async function runGitBackend(
  exchange: Exchange,
  bare: string,
  path: string,
  user: string,
): Promise<Reply> {
  const { request, method, url, body } = exchange;
  const backend = spawn('git', ['http-backend'], {
    stdio: ['pipe', 'pipe', 'ignore'],
    env: {
      ...gitEnvironment(user),
      GIT_PROJECT_ROOT: bare,
      GIT_HTTP_EXPORT_ALL: '1',
      GIT_PROTOCOL: request.headers['git-protocol']?.toString(),
      PATH_INFO: path,
      QUERY_STRING: url.search.slice(1),
      REQUEST_METHOD: method,
      REMOTE_USER: user,
      CONTENT_TYPE: request.headers['content-type'],
      CONTENT_LENGTH: `${body.length}`,
      HTTP_CONTENT_ENCODING: request.headers['content-encoding'],
    },
  });
  // The backend may answer without reading its input.
  backend.stdin.on('error', () => {}).end(body);
  const output = await buffer(backend.stdout);
  const end = output.indexOf('\r\n\r\n');
  const lines = output.subarray(0, end).toString().split('\r\n');
  const { Status = '200', ...headers } = Object.fromEntries(lines.map((line) => line.split(': ', 2)));
  return { status: Number.parseInt(Status), headers, body: output.subarray(end + 4) };
}

export function gitRefusal(status: number, body: string): Reply {
  const challenge = status === 401 ? { 'www-authenticate': 'Basic realm="git"' } : undefined;
  return { status, headers: { 'content-type': 'text/plain', ...challenge }, body };
}
