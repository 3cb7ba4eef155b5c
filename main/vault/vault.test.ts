import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { MINUTE } from '../../core/basics.ts';
import { fail } from '../../core/problem.ts';
import { engineWithLoop, testEngine, TOKEN, workingKeychain } from '../testing/engine.ts';

const noKeychain = { ...workingKeychain(), isAvailable: async () => false };
const draft = { id: 'code', type: 'gitlab', settings: { url: 'https://code.example' } };
const readsToken = (app) => {
  const read = [];
  app.world.discover = async ({ host }) => read.push(await host('secret', { account: 'code' }));
  return read;
};

test('with neither a keychain nor a key, saving is refused with the reason and nothing is stored', async () => {
  const app = await testEngine({ keychain: noKeychain });
  await expect(app.api('account.add', { ...draft, secret: TOKEN })).rejects.toThrow('LOOPX_VAULT_KEY');
  await expect(app.api('agent.set', { name: 'claude', model: 'm', env: { KEY: TOKEN } })).rejects.toThrow(
    'LOOPX_VAULT_KEY',
  );
  expect(await app.api('account.list', {})).toEqual([]);
  expect((await app.api('agent.list', {}))[0].model).toBeUndefined();
  expect((await app.api('status', {})).vault).toBe('unavailable');
});

test('no secret reaches a file or an answer in clear, even when a worker repeats it', async () => {
  const app = await engineWithLoop({}, { keychain: noKeychain, vaultKey: 'a passphrase' });
  app.world.discover = () => fail('bad-answer', `The service said ${TOKEN}.`);
  const answers = [
    await app.api('agent.set', { name: 'claude', env: { KEY: TOKEN } }),
    await app.api('account.test', { id: 'code' }),
    await app.api('account.try', { ...draft, secret: `other-${TOKEN}` }),
    await app.run(),
    await app.api('account.list', {}),
    await app.api('diagnostics', {}),
  ];
  expect(answers[1].identity).toBe('owner with [redacted]');
  expect(JSON.stringify([answers, app.notices, app.world.written])).not.toContain(TOKEN);
  const files = readdirSync(app.path(), { recursive: true, withFileTypes: true }).filter((file) =>
    file.isFile(),
  );
  expect(files.length).toBeGreaterThan(4);
  expect(files.filter((file) => readFileSync(join(file.parentPath, file.name)).includes(TOKEN))).toEqual([]);
});

test.each([
  ['refuses', () => Promise.reject(new Error('denied'))],
  ['hangs', () => new Promise(() => undefined)],
])(
  'L4: when the keychain %s, the vault is locked, runs wait, and no secret is erased',
  async (_name, decrypt) => {
    const app = await engineWithLoop();
    const read = readsToken(app);
    const keychain = { ...workingKeychain(), decrypt };
    await app.restart({ keychain });
    await app.api('run.start', { loop: 'issues' });
    await app.pass(25_000);
    expect(await app.api('status', {})).toMatchObject({
      vault: 'locked',
      loops: [{ current: { status: 'waiting', reason: 'Waiting for the keychain.' } }],
    });

    keychain.decrypt = workingKeychain().decrypt;
    await app.pass(MINUTE);
    expect(read).toEqual([TOKEN]);
    expect(await app.api('status', {})).toMatchObject({ vault: 'ready', alerts: [] });
  },
);

test('a wrong vault key locks the vault, and the right one opens it again', async () => {
  const app = await engineWithLoop({}, { keychain: noKeychain, vaultKey: 'right' });
  const read = readsToken(app);
  await app.restart({ vaultKey: 'wrong' });
  expect((await app.run()).problem).toMatchObject({
    kind: 'locked',
    message: expect.stringContaining('LOOPX_VAULT_KEY'),
  });
  await app.restart({ vaultKey: 'right', keychain: workingKeychain() });
  await app.run();
  expect(read).toEqual([TOKEN]);
});

test('a stored secret is kept on an update, but is never sent to a new address', async () => {
  const app = await engineWithLoop();
  expect((await app.api('account.update', { ...draft, settings: { url: 'code.example/' } })).hasSecret).toBe(
    true,
  );
  for (const call of ['account.update', 'account.try', 'account.tryPeek']) {
    await expect(
      app.api(call, { ...draft, settings: { url: 'https://other.example' } }),
    ).rejects.toMatchObject({ problem: { path: 'secret' } });
  }
  expect(app.jobs('account.test')).toEqual([]);
});

test('an agent’s variables reach its worker, are changed one at a time, and an empty one is cleared', async () => {
  const app = await engineWithLoop();
  await app.api('agent.set', { name: 'claude', model: 'large', env: { A: 'one', B: 'two' } });
  expect(await app.api('agent.set', { name: 'claude', env: { A: '', C: 'three' } })).toMatchObject({
    model: 'large',
    envNames: ['B', 'C'],
  });
  let setup;
  app.world.discover = async ({ host }) => (setup = await host('agent.setup', { name: 'claude' }));
  await app.run();
  expect(setup.env).toEqual({ B: 'two', C: 'three' });
});

test('content that quotes a secret which this start has not used is masked for a model, a note and a peek', async () => {
  const key = 'k7made4up9value2024';
  const app = await engineWithLoop({}, { keychain: noKeychain, vaultKey: 'a passphrase' });
  await app.api('account.add', {
    id: 'hook',
    type: 'webhook',
    settings: {},
    secret: `https://chat.example/${key}`,
  });
  await app.restart();
  const example = ['ghp', 'x'.repeat(36)].join('_');
  const text = `${key}, a passphrase, ${example}`;
  const got = [];
  app.world.discover = async ({ host }) => {
    got.push(await host('mask', { text }));
    await host('memory.set', { name: 'note', value: text });
    got.push(await host('memory.get', { name: 'note' }));
  };
  app.world.jobs['account.peek'] = () => ({ items: [{ title: text }], errors: [] });
  await app.run();
  got.push((await app.api('account.peek', { id: 'code' })).items[0].title);
  expect(got).toEqual(Array.from({ length: 3 }, () => `[redacted], [redacted], ${example}`));
});
