import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { createServer, type IncomingMessage } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline, type Duplex } from 'node:stream';
import { upgrade } from 'undici';
import type { Network } from './network.ts';
import { wayTo } from './socket.ts';

export interface Relay {
  /** What the library connects to. */
  readonly url: string;
  close(): Promise<void>;
}

/**
 * Discord's library opens its socket itself, with no way to give it a proxy or a certificate authority. So it is
 * given a socket file in a private folder, which carries one connection to `gateway` and is gone once that is made.
 */
export async function openRelay(gateway: URL, network: Network): Promise<Relay> {
  const { url, dispatcher } = await wayTo(gateway, network);
  const folder = await mkdtemp(join(tmpdir(), 'loopx-'));
  const file = join(folder, 'gateway');
  const server = createServer();
  const sockets: Duplex[] = [];
  function withdraw(): Promise<void> {
    server.close();
    return rm(folder, { recursive: true, force: true });
  }

  async function carry(request: IncomingMessage, near: Duplex): Promise<void> {
    await withdraw();
    const target = new URL(new URL(request.url ?? '', url).search, url);
    const { socket: far, headers } = await upgrade(target, {
      dispatcher,
      protocol: 'websocket',
      headers: { 'sec-websocket-key': request.headers['sec-websocket-key'], 'sec-websocket-version': '13' },
    });
    const accept = `Sec-WebSocket-Accept: ${String(headers['sec-websocket-accept'])}`;
    near.write(
      `HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n${accept}\r\n\r\n`,
    );
    pipeline(near, far, near, () => far.destroy());
  }

  server.on('connection', (socket) => sockets.push(socket.on('error', () => socket.destroy())));
  server.once('upgrade', (request: IncomingMessage, near: Duplex) => {
    carry(request, near).catch(() => near.destroy());
  });
  await once(server.listen(file), 'listening');

  return {
    url: `ws+unix:${file}:/`,
    async close() {
      for (const socket of sockets) socket.destroy();
      await Promise.all([withdraw(), dispatcher.destroy()]);
    },
  };
}
