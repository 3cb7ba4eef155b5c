import { execFile, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { chown, copyFile, link, mkdtemp, realpath, rm, writeFile } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { toolchain } from '../../scripts/setup/shell.js';
import { waitFor } from '../harness/wait.ts';
import { changeBranch, git, writeContents, type Contents } from '../stand-ins/gitlab/repository.ts';
import { freePort } from './free-port.ts';

const run = promisify(execFile);
const NOBODY = 65_534;

/** A real Gitea on a free loopback port. Its API follows GitHub's in part, and its first user is `owner`. */
export async function startGitea() {
  const folder = await mkdtemp('/tmp/loopx-gitea-');
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const password = randomBytes(12).toString('hex');
  // It refuses to run as root, and another user may not be able to look into the checkout.
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined;
  const [installed, program] = [await findProgram(), join(folder, 'gitea')];
  await link(installed, program).catch(() => copyFile(installed, program));
  await writeFile(join(folder, 'app.ini'), configuration(folder, port));
  if (user) for (const path of [folder, join(folder, 'app.ini')]) await chown(path, user.uid, user.gid);
  const env = { HOME: folder, PATH: '/usr/local/bin:/usr/bin:/bin', GITEA_WORK_DIR: folder };
  const options = { ...user, cwd: folder, env };
  const config = ['--config', join(folder, 'app.ini')];

  const server = spawn(program, ['web', ...config], { ...options, stdio: ['ignore', 'ignore', 'inherit'] });
  const exited = once(server, 'exit');
  async function stop(): Promise<void> {
    server.kill('SIGKILL');
    await exited;
    await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  }

  async function api(method: string, path: string, body?: object, as = 'owner') {
    const response = await fetch(`${url}/api/v1${path}`, {
      method,
      headers: { authorization: `Basic ${btoa(`${as}:${password}`)}`, 'content-type': 'application/json' },
      body: body && JSON.stringify(body),
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`Gitea answered ${method} ${path} with ${response.status}: ${text}`);
    return text ? JSON.parse(text) : undefined;
  }

  async function start(): Promise<string> {
    await waitFor('Gitea to start', async () => (await fetch(`${url}/api/healthz`)).ok);
    const owner = ['--admin', '--username', 'owner', '--password', password, '--email', 'owner@example.com'];
    await run(program, ['admin', 'user', 'create', ...config, ...owner], options);
    return (await api('POST', '/users/owner/tokens', { name: 'Loop X', scopes: ['all'] })).sha1;
  }
  const token = await start().catch(async (error: unknown) => {
    await stop();
    throw error;
  });

  return {
    url,
    /** The owner's. */
    token,
    /** The settings of a `github` account that uses this server. */
    settings: { url: `${url}/api/v1` },
    /** Gitea's own API, as the owner or as another user. */
    api,
    stop,
    addUser: (username: string) =>
      api('POST', '/admin/users', {
        username,
        password,
        email: `${username}@example.com`,
        must_change_password: false,
      }),

    /** A private repository of the owner's, whose first commit holds these contents. */
    async addRepository(name: string, contents: Contents) {
      const { id, full_name: path } = await api('POST', '/user/repos', { name, private: true });
      const remote = `http://owner:${password}@127.0.0.1:${port}/${path}.git`;
      const mirror = join(await mkdtemp(join(folder, 'mirror-')), 'bare.git');
      await git(folder, ['init', '--bare', '--initial-branch=main', mirror]);
      const update = () => git(mirror, ['fetch', '--quiet', remote, '+refs/heads/*:refs/heads/*']);
      async function push({ branch = 'main', message = 'Update files', ...change }): Promise<string> {
        await update();
        const commit = await changeBranch(mirror, branch, async (clone) => {
          await writeContents(clone, change);
          await git(clone, ['add', '--all']);
          await git(clone, ['commit', '--allow-empty', '-m', message]);
        });
        await git(mirror, ['push', '--quiet', remote, branch]);
        // Gitea takes note of a push in the background.
        const seen = () => api('GET', `/repos/${path}/branches/${branch}`);
        await waitFor(`Gitea to see ${branch}`, async () => (await seen()).commit.id === commit);
        return commit;
      }
      await push(contents);
      return {
        id: `${id}`,
        path,
        push,
        /** Runs git on what the server holds now. */
        git: (...args: string[]) => update().then(() => git(mirror, args)),
        api: (method: string, below: string, body?: object, as?: string) =>
          api(method, `/repos/${path}${below}`, body, as),
      };
    },
  };
}

async function findProgram(): Promise<string> {
  const folders = [join(toolchain, 'gitea', 'bin'), ...(process.env.PATH ?? '').split(delimiter)];
  const found = folders.map((folder) => join(folder, 'gitea')).find(existsSync);
  if (!found) throw new Error('These tests need Gitea. `npm test` installs it if micromamba is on PATH.');
  return realpath(found);
}

/** It reaches nothing outside this machine, and its lists are short so that they have pages. */
function configuration(folder: string, port: number): string {
  return `WORK_PATH = ${folder}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = http://127.0.0.1:${port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 30000
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2$1000$50
[api]
DEFAULT_PAGING_NUM = 3
[indexer]
ISSUE_INDEXER_TYPE = db
[queue]
TYPE = channel
[cron]
ENABLED = false
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Fatal
`;
}
