import { once } from 'node:events';
import { createServer } from 'node:net';
import { Readable } from 'node:stream';
import { expect, onTestFinished, test } from 'vitest';
import { ImapSettings } from '../../connectors/imap/manifest.ts';
import { createSession } from '../../connectors/imap/session.ts';
import { listenForRedirect } from '../../connectors/oauth/redirect.ts';
import { jobOptions, problemOf } from '../../connectors/testing/open.ts';

test.each([
  ['a line', '* OK '],
  ['a literal', '* OK {900000000}\r\n'],
])('%s without end from an IMAP server is given up long before it fills the memory', async (_, start) => {
  let sent = 0;
  function* endless() {
    yield start;
    for (const chunk = Buffer.alloc(1_000_000, 'x'); ; sent += chunk.length) yield chunk;
  }
  const server = createServer((socket) => {
    socket.on('error', () => socket.destroy());
    Readable.from(endless(), { objectMode: false }).pipe(socket);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const { port } = server.address();
  const settings = ImapSettings.parse({
    address: 'me@example.com',
    host: '127.0.0.1',
    port,
    security: 'none',
  });
  const session = createSession(
    { ...jobOptions({}), account: 'mail', secret: async () => 'made-up' },
    settings,
  );
  expect(await problemOf(session(async () => {}))).toMatchObject({ account: 'mail' });
  expect(sent).toBeLessThan(50_000_000);
});

test('an oversized return from a sign-in is turned away, and the right one still arrives', async () => {
  const listener = await listenForRedirect('trip');
  onTestFinished(() => listener.close());
  const arrive = (code) => fetch(`http://127.0.0.1:${listener.port}/?state=trip&code=${code}`);
  expect((await arrive('x'.repeat(16_384))).status).toBe(431);
  expect((await arrive('x'.repeat(15_000))).status).toBe(200);
  expect((await listener.arrival).get('code')).toHaveLength(15_000);
});
