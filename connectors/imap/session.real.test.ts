import { once } from 'node:events';
import { createServer } from 'node:net';
import { inspect } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { ProblemError } from '../../core/problem.ts';
import { freePort } from '../../e2e/servers/free-port.ts';
import { jobOptions, openAccount, problemOf, stopAfterTest } from '../testing/open.ts';
import { startProxy } from '../testing/proxy.ts';
import { ImapSettings } from './manifest.ts';
import { createSession } from './session.ts';
import { useDovecot } from './testing/mailbox.ts';

const start = useDovecot({ tls: true });
const testAccount = async (settings, password, job?) =>
  (await openAccount('imap', settings, password, job)).test();

test('TLS and STARTTLS work with a trusted authority, and only with one', async () => {
  const { dovecot, owner } = await start();
  for (const way of [{ security: 'auto', port: dovecot.securePort }, { security: 'starttls' }]) {
    const settings = { ...owner.settings, ...way };
    expect((await problemOf(testAccount(settings, owner.password))).message).toContain('does not trust');
    expect(await testAccount({ ...settings, certificate: dovecot.authority }, owner.password)).toEqual({
      identity: owner.address,
      missing: [],
      warnings: [],
    });
  }
});

test('a server that offers no STARTTLS never gets the password', async () => {
  const { settings, owner, commands } = await start({ rewrite: (line) => line.replace(' STARTTLS', '') });
  for (const security of ['starttls', 'tls']) {
    const problem = await problemOf(testAccount({ ...settings, security }, owner.password));
    expect(problem).toMatchObject({ kind: 'unreachable', fix: expect.stringContaining('993') });
  }
  expect(commands.filter((line) => /^(?:LOGIN|AUTHENTICATE)/.test(line))).toEqual([]);
});

test('goes through the system’s proxy', async () => {
  const { dovecot, owner } = await start();
  const proxy = await stopAfterTest(startProxy(`https://127.0.0.1:${dovecot.securePort}`));
  const settings = {
    ...owner.settings,
    security: 'tls',
    port: dovecot.securePort,
    certificate: dovecot.authority,
  };
  await testAccount(settings, owner.password, { proxyFor: async () => proxy.url });
  expect(proxy.seen).toEqual([`CONNECT 127.0.0.1:${dovecot.securePort}`]);
});

test('a wrong password is named as such and is in no error, even when the server repeats it', async () => {
  const wrong = ['not', 'the', 'password'].join('-');
  const { settings } = await start({
    rewrite: (line) => line.replace('Authentication failed.', `Bad ${wrong}`),
  });
  const error = await testAccount(settings, wrong).catch((thrown) => thrown);
  expect(error.problem).toMatchObject({
    kind: 'signed-out',
    account: 'work',
    message: expect.stringContaining('Bad'),
  });
  expect(inspect(error, { depth: 9 })).not.toContain(wrong);
});

test.each([
  ['NO [UNAVAILABLE] Back soon', 'unavailable'],
  ['NO [ALERT] Too many simultaneous connections.', 'rate-limited'],
])('a sign-in answered with "%s" does not blame the password', async (answer, kind) => {
  const mailbox = await start({
    intercept: (line) => (line.startsWith('AUTHENTICATE') ? { answer } : undefined),
  });
  expect((await problemOf(mailbox.test())).kind).toBe(kind);
});

test('T7: a server that is down or hangs up is unreachable, and is tried afresh', async () => {
  const settings = {
    address: 'owner@example.com',
    host: '127.0.0.1',
    security: 'none',
    port: await freePort(),
  };
  expect(await problemOf(testAccount(settings, 'any'))).toMatchObject({
    kind: 'unreachable',
    host: '127.0.0.1',
  });

  let drop = true;
  const mailbox = await start({ intercept: (line) => ({ drop: drop && line.startsWith('EXAMINE') }) });
  expect((await problemOf(mailbox.test())).kind).toBe('unreachable');
  drop = false;
  expect((await mailbox.test()).identity).toBe(mailbox.owner.address);
});

test.each(['* OK ', '* SEARCH'])(
  'an oversized answer in place of "%s" is named as too large',
  async (head) => {
    const oversized = '* 1 FETCH (BODY[1] {16000001}\r\n';
    const mailbox = await start({ rewrite: (line) => (line.startsWith(head) ? oversized : line) });
    expect(await problemOf(mailbox.peek({}))).toMatchObject({
      kind: 'bad-answer',
      message: expect.stringContaining('larger than'),
    });
  },
);

test('a silent server ends in a time-out, or at once when the job is stopped', async () => {
  const silent = createServer(
    (socket) =>
      void socket
        .on('error', () => undefined)
        .resume()
        .write('* OK Ready\r\n'),
  );
  await once(silent.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void silent.close());
  const settings = {
    address: 'owner@example.com',
    host: '127.0.0.1',
    security: 'none',
    port: silent.address().port,
  };
  const session = createSession(
    { ...jobOptions(), secret: async () => 'any' },
    ImapSettings.parse(settings),
    200,
  );
  expect((await problemOf(session(async () => 'signed in'))).message).toContain('did not answer in time');

  const job = new AbortController();
  silent.once('connection', () => job.abort(new ProblemError({ kind: 'stopped', message: 'Stopped.' })));
  expect((await problemOf(testAccount(settings, 'any', { signal: job.signal }))).kind).toBe('stopped');
});
