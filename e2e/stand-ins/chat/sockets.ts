import { once } from 'node:events';
import { WebSocketServer, type WebSocket } from 'ws';
import type { Loopback } from '../loopback.ts';

export interface Sockets {
  readonly url: string;
  drop(): void;
  /** The API's server, which from now on goes offline and stops together with the sockets. */
  beside(api: Loopback): Loopback;
}

/** A WebSocket server on a port of its own, as both services have theirs on a host of its own. */
export async function serveSockets(accept: (socket: WebSocket, url: URL) => void): Promise<Sockets> {
  let isOnline = true;
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0, verifyClient: () => isOnline });
  await once(server, 'listening');
  const address = server.address();
  if (typeof address !== 'object' || !address) throw new Error('The stand-in got no port.');
  const url = `ws://127.0.0.1:${address.port}`;
  server.on('connection', (socket, request) => {
    socket.on('error', () => socket.terminate());
    accept(socket, new URL(request.url ?? '/', url));
  });
  const drop = (): void => server.clients.forEach((socket) => socket.terminate());

  return {
    url,
    drop,
    beside: (api) => ({
      ...api,
      goOffline() {
        isOnline = false;
        drop();
        return api.goOffline();
      },
      comeBack() {
        isOnline = true;
        return api.comeBack();
      },
      stop() {
        drop();
        server.close();
        return api.stop();
      },
    }),
  };
}

export function onJson(socket: WebSocket, receive: (value: unknown) => void): void {
  socket.on('message', (data: Buffer) => receive(JSON.parse(data.toString())));
}
