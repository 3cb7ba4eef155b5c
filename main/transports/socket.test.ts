import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, mkdirSync, mkdtempSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { connect } from 'node:net';
import { dirname, join } from 'node:path';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { jsonLine, LARGEST_CALL } from '../../core/protocol/json-lines.ts';
import { serveSocket, socketPathFor } from './socket.ts';

const echo = async (name, input) => ({ value: [name, input] });

function scratchFolder() {
  const folder = mkdtempSync('/tmp/loopx-socket-');
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

async function serve(dataFolder, dispatch = echo) {
  const server = await serveSocket({ dataFolder, dispatch });
  onTestFinished(() => server.close());
  return server;
}

async function call(path, input) {
  const socket = connect(path).setEncoding('utf8');
  socket.write(jsonLine({ id: 1, name: 'echo', input }));
  const [line] = await once(socket, 'data');
  socket.destroy();
  return JSON.parse(line).reply.value[1];
}

test('answers calls on a socket that only the owner can open, and removes it at the end', async () => {
  const server = await serve(scratchFolder());
  expect(statSync(server.path).mode & 0o777).toBe(0o600);
  expect(await call(server.path, '修\u2028复')).toBe('修\u2028复');
  await server.close();
  expect(existsSync(server.path)).toBe(false);
});

test('L6: a long folder has one private socket, through a symlink and whatever TMPDIR is', async () => {
  const root = scratchFolder();
  const dataFolder = join(root, '很长的 数据 文件夹'.repeat(5));
  mkdirSync(dataFolder);
  symlinkSync(dataFolder, join(root, 'link'));
  const { path } = await serve(dataFolder);

  vi.stubEnv('TMPDIR', root);
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(socketPathFor(join(root, 'link'))).toBe(path);
  expect(Buffer.byteLength(path)).toBeLessThanOrEqual(100);
  expect(statSync(dirname(path)).mode & 0o777).toBe(0o700);
  expect(await call(path, 1)).toBe(1);
});

test('refuses a folder that others can enter', async () => {
  const folder = scratchFolder();
  chmodSync(folder, 0o777);
  await expect(serve(folder)).rejects.toMatchObject({ problem: { kind: 'refused' } });
});

test('replaces the socket of an app that was killed, but not that of one that runs', async () => {
  const folder = scratchFolder();
  const path = socketPathFor(folder);
  const listenAndDie =
    "net.createServer().listen(process.argv[1], () => process.kill(process.pid, 'SIGKILL'))";
  spawnSync(process.execPath, ['-e', listenAndDie, path]);
  expect(statSync(path).isSocket()).toBe(true);

  await serve(folder);
  await expect(serve(folder)).rejects.toMatchObject({ problem: { kind: 'conflict' } });
  expect(await call(path, 1)).toBe(1);
});

test.each([
  ['is not JSON', 'GET / HTTP/1.1\r\n\r\n', 'JSON'],
  ['is too long', jsonLine({ id: 1, name: 'echo', input: 'x'.repeat(2 * LARGEST_CALL) }), 'too much text'],
])('tells a client that its line %s, takes no more from it, and serves the next', async (_, line, cause) => {
  const dispatch = vi.fn(echo);
  const { path } = await serve(scratchFolder(), dispatch);
  const socket = connect(path);
  socket.write(line + jsonLine({ id: 2, name: 'echo', input: 1 }));
  expect(await json(socket)).toMatchObject({
    id: 0,
    reply: { problem: { kind: 'invalid', message: expect.stringContaining(cause) } },
  });
  expect(dispatch).not.toHaveBeenCalled();
  expect(await call(path, 1)).toBe(1);
});

test('a slow call holds up no other, and its client may leave', async () => {
  const slow = Promise.withResolvers();
  const dispatch = vi.fn((name, input) => (name === 'slow' ? slow.promise : echo(name, input)));
  const { path } = await serve(scratchFolder(), dispatch);
  connect(path).end(jsonLine({ id: 1, name: 'slow', input: {} }));
  await vi.waitFor(() => expect(dispatch).toHaveBeenCalled());
  expect(await call(path, 1)).toBe(1);
  slow.resolve({ value: 'late' });
  expect(await call(path, 2)).toBe(2);
});
