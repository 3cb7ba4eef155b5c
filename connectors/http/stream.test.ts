import { buffer, text } from 'node:stream/consumers';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { json, serveOnLoopback } from '../../e2e/stand-ins/loopback.ts';
import { jobOptions, problemOf, stopAfterTest } from '../testing/open.ts';
import { createTransport } from './transport.ts';

const PIECE = Buffer.alloc(2 ** 16, 'x');
const routes = [{ method: 'GET', path: '/log', access: 'read' }];

async function open(answer, access = {}, service = {}) {
  const server = await stopAfterTest(serveOnLoopback(answer));
  const transport = createTransport(
    { ...jobOptions(access), account: 'work', routes },
    { base: server.origin, headers: { authorization: 'made-up-value' }, ...service },
  );
  return { server, stream: (more?) => transport.stream({ url: `${server.origin}/log`, ...more }) };
}

async function* thenSilence() {
  yield 'start';
  await new Promise(() => {});
}

test.each([{}, { connection: 'close' }, { connection: 'close', 'content-length': `${400 * PIECE.length}` }])(
  'a slow reader gets all of a body that is past the limit for whole answers, with headers %o',
  async (headers) => {
    const { stream } = await open(() => ({ status: 200, headers, stream: Array(400).fill(PIECE) }));
    let size = 0;
    for await (const chunk of stream()) {
      size += chunk.length;
      await nextTurn();
    }
    expect(size).toBe(400 * PIECE.length);
  },
);

test('a reader that waits holds the server back, and one that leaves ends the request', async () => {
  let response;
  let ended = false;
  function* endless() {
    try {
      for (;;) yield PIECE;
    } finally {
      ended = true;
    }
  }
  const { stream } = await open((exchange) => {
    ({ response } = exchange);
    return { status: 200, stream: endless() };
  });
  const chunks = stream()[Symbol.asyncIterator]();
  await chunks.next();
  let before;
  await vi.waitUntil(() => before === (before = response.socket.bytesWritten), { timeout: 10_000 });
  expect(before).toBeLessThan(32 * 2 ** 20);
  await chunks.return();
  await vi.waitUntil(() => ended);
});

test('a body that breaks off, falls silent or is stopped never passes for whole', async () => {
  let response;
  const answer = (exchange) => {
    ({ response } = exchange);
    return { status: 200, stream: thenSilence() };
  };
  const broken = (await open(answer)).stream();
  await broken.next();
  response.destroy();
  expect(await problemOf(broken.next())).toMatchObject({ kind: 'unreachable', account: 'work' });

  const silent = await open(answer, {}, { timeout: 300 });
  expect(await problemOf(buffer(silent.stream()))).toMatchObject({ kind: 'unreachable' });

  const stop = new AbortController();
  const stopped = (await open(answer, { signal: stop.signal })).stream();
  await stopped.next();
  stop.abort(new Error('Stopped.'));
  await expect(stopped.next()).rejects.toThrow('Stopped.');
});

test('a stream keeps to the routes, is retried and explained as any read, and takes no token to a file store', async () => {
  const store = await stopAfterTest(serveOnLoopback(() => ({ status: 200, body: 'the log' })));
  const { server, stream } = await open(() => ({ status: 302, headers: { location: store.origin } }));
  server.fault({ kind: 'bad-gateway' });
  expect(await text(stream({ download: true }))).toBe('the log');
  expect(store.requests[0].headers.authorization).toBeUndefined();
  expect(await problemOf(text(stream({ url: `${server.origin}/other` })))).toMatchObject({ kind: 'refused' });

  const gone = await open(() => json(404, { message: 'expired' }));
  expect(await problemOf(text(gone.stream()))).toMatchObject({ kind: 'not-found' });
});
