import { once } from 'node:events';
import { realpathSync } from 'node:fs';
import { chmod, lstat, mkdir, rm } from 'node:fs/promises';
import { connect, createServer, type Socket } from 'node:net';
import { dirname } from 'node:path';
import { t } from '../../core/i18n/index.ts';
import { isPrivateFolder, socketPlace, TEMPORARY_FOLDER } from '../../core/locations.ts';
import { fail } from '../../core/problem.ts';
import { LARGEST_CALL } from '../../core/protocol/json-lines.ts';
import { linePeer } from '../../core/protocol/line-peer.ts';
import type { Dispatch } from '../../core/protocol/rpc.ts';

export interface SocketServer {
  readonly path: string;
  close(): Promise<void>;
}

const uid = process.getuid?.() ?? 0;

/** Where the socket of this data folder is. The folder must exist. */
export function socketPathFor(dataFolder: string): string {
  return socketPlace(realpathSync.native(dataFolder), realpathSync.native(TEMPORARY_FOLDER), uid).path;
}

/** Serves the API to the `loopx` command, one JSON message a line. Only the owner can connect. */
export async function serveSocket(options: {
  dataFolder: string;
  dispatch: Dispatch;
}): Promise<SocketServer> {
  const path = socketPathFor(options.dataFolder);
  await ensurePrivateFolder(dirname(path));
  if (await isAnswering(path)) {
    fail('conflict', t('Loop X is already running on this data folder.'), {
      fix: t('Quit it first, or set LOOPX_HOME to another folder.'),
    });
  }
  await rm(path, { force: true });

  const clients = new Set<Socket>();
  const server = createServer((socket) => {
    clients.add(socket);
    socket.on('close', () => clients.delete(socket));
    // A client may leave at any moment. What it asked for goes on without it.
    socket.on('error', () => socket.destroy());
    linePeer(socket, options.dispatch, LARGEST_CALL);
  });
  await once(server.listen(path), 'listening');
  await chmod(path, 0o600);

  return {
    path,
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      for (const socket of clients) socket.destroy();
      await closed;
    },
  };
}

async function ensurePrivateFolder(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  if (isPrivateFolder(await lstat(folder), uid)) return;
  fail('refused', t('{{folder}} is not a folder that only you can open.', { folder }), {
    fix: t('Make it yours with mode 0700, or set LOOPX_HOME to a folder with a short path.'),
  });
}

async function isAnswering(path: string): Promise<boolean> {
  const socket = connect(path);
  try {
    await once(socket, 'connect');
    return true;
  } catch {
    return false;
  } finally {
    socket.destroy();
  }
}
