import { once } from 'node:events';
import { WebSocket } from 'undici';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocketServer } from 'ws';
import { jobOptions } from '../testing/open.ts';
import { wayTo } from './socket.ts';

const LIMIT = 4 * 2 ** 20;

test('a message past the limit ends the connection unread', async () => {
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  onTestFinished(() => server.close());
  await once(server, 'listening');
  server.on('connection', (far) => {
    far.on('error', () => undefined);
    for (const size of [LIMIT, LIMIT + 1]) far.send(Buffer.alloc(size));
    far.close();
  });
  const address = new URL(`ws://127.0.0.1:${server.address().port}`);
  const { dispatcher } = await wayTo(address, jobOptions());
  onTestFinished(() => dispatcher.destroy());

  const sizes = [];
  const socket = new WebSocket(address, { dispatcher });
  socket.addEventListener('message', ({ data }) => sizes.push(data.size));
  await once(socket, 'close');
  expect(sizes).toEqual([LIMIT]);
});
