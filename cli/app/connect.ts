import { lstat, realpath } from 'node:fs/promises';
import { connect } from 'node:net';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { MINUTE } from '../../core/basics.ts';
import { refuseText } from '../../core/limits.ts';
import { dataFolderOf, isPrivateFolder, socketPlace, TEMPORARY_FOLDER } from '../../core/locations.ts';
import { fail, type Problem } from '../../core/problem.ts';
import { jsonLine, LARGEST_CALL } from '../../core/protocol/json-lines.ts';
import { linePeer } from '../../core/protocol/line-peer.ts';
import type { Dispatch } from '../../core/protocol/rpc.ts';

export interface Connection {
  readonly dispatch: Dispatch;
  close(): void;
}

const APP_LEFT: Problem = {
  kind: 'interrupted',
  message: 'Loop X stopped before it answered.',
  fix: 'Run “loopx status” to start it and see where things stand. An unfinished run resumes.',
};

export function dataFolderIn(env: NodeJS.ProcessEnv): string {
  return resolve(dataFolderOf(env.HOME || homedir(), env.LOOPX_HOME));
}

/** The running app, or undefined when there is none. */
export async function connectToApp(env: NodeJS.ProcessEnv): Promise<Connection | undefined> {
  const path = await findSocket(dataFolderIn(env));
  if (!path) return undefined;
  const connection = openSocket(path);
  // An app that was just killed can still accept a connection, so only an answer counts.
  const greeting = await Promise.race([
    connection.dispatch('app.info', {}),
    delay(MINUTE, undefined, { ref: false }),
  ]);
  if (!greeting) {
    connection.close();
    fail('timeout', 'Loop X is running but does not answer.', {
      fix: 'Look for a prompt that it is waiting on, or force it to quit. Nothing is lost.',
    });
  }
  return 'problem' in greeting && greeting.problem === APP_LEFT ? undefined : connection;
}

async function findSocket(dataFolder: string): Promise<string | undefined> {
  const real = await realpath(dataFolder).catch(() => undefined);
  if (!real) return undefined;
  const uid = process.getuid?.() ?? 0;
  const { folder, path } = socketPlace(real, await realpath(TEMPORARY_FOLDER), uid);
  // Secrets go down this socket. The app never listens in a folder that others can write to.
  const stats = await lstat(folder).catch(() => undefined);
  return stats && isPrivateFolder(stats, uid) ? path : undefined;
}

function openSocket(path: string): Connection {
  const socket = connect(path);
  const peer = linePeer(socket);
  socket.on('error', () => socket.destroy());
  socket.on('close', () => peer.close(APP_LEFT));

  return {
    async dispatch(name, input) {
      if (Buffer.byteLength(jsonLine({ id: Number.MAX_SAFE_INTEGER, name, input })) > LARGEST_CALL) {
        refuseText();
      }
      return peer.dispatch(name, input);
    },
    close: () => socket.destroy(),
  };
}
