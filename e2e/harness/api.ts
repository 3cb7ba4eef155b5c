import { connect } from 'node:net';
import { apiCalls, type Api } from '../../core/api/index.ts';
import { linePeer } from '../../core/protocol/line-peer.ts';
import { caller } from '../../core/protocol/rpc.ts';
import { socketPathFor } from '../../main/transports/socket.ts';

/** The running app's API, over its socket. Each call connects anew, so it outlives a restart. */
export function api({ dataFolder }: { readonly dataFolder: string }): Api {
  return caller(apiCalls, async (name, input) => {
    const socket = connect(socketPathFor(dataFolder));
    const peer = linePeer(socket);
    socket.on('error', ({ message }) => peer.close({ kind: 'unreachable', message }));
    socket.on('close', () => peer.close({ kind: 'interrupted', message: 'The app closed the socket.' }));
    try {
      return await peer.dispatch(name, input);
    } finally {
      socket.destroy();
    }
  });
}
