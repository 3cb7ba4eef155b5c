import { expect, test } from 'vitest';
import { describeFields } from '../core/fields.ts';
import { serveOnLoopback } from '../e2e/stand-ins/loopback.ts';
import { CONNECTORS } from './catalog.ts';
import { openAccount, problemOf, stopAfterTest } from './testing/open.ts';

const EXAMPLES = {
  path: '/nowhere',
  url: 'https://service.invalid',
  chatId: '1',
  email: 'owner@example.com',
  address: 'owner@icloud.com',
  urls: ['https://service.invalid/feed'],
};
const SECRETS = ['https://service.invalid/hook', '1:made-up', 'xoxb-1 xapp-1'];

test.each(CONNECTORS)('$type opens with a member for each capability that it declares', async (manifest) => {
  const required = describeFields(manifest.settings).filter((field) => field.required);
  const settings = Object.fromEntries(required.map(({ key }) => [key, EXAMPLES[key]]));
  const secret = SECRETS.find((one) => manifest.secret?.schema.safeParse(one).success ?? true);
  const connection = await openAccount(manifest.type, settings, secret);
  for (const capability of manifest.capabilities)
    expect(connection[capability === 'notify' ? 'writer' : capability]).toBeDefined();
});

test('an unknown type, a bad setting and an unusable secret are each explained', async () => {
  expect(await problemOf(openAccount('fax', {}))).toMatchObject({ kind: 'unsupported', account: 'work' });
  expect(await problemOf(openAccount('local', { path: 'app' }))).toMatchObject({ path: 'settings.path' });
  expect(await problemOf(openAccount('gitlab', {}))).toMatchObject({
    kind: 'signed-out',
    fix: 'Paste the token.',
  });
  expect(await problemOf(openAccount('slack-webhook', {}, 'http://service.invalid/hook'))).toMatchObject({
    fix: expect.stringContaining('https://'),
  });
});

test('a registry hands out its token, and its test only checks that the address answers', async () => {
  const server = await stopAfterTest(serveOnLoopback(() => ({ status: 401 })));
  const url = `${server.origin}/npm`;
  const account = await openAccount('registry', { url }, 'made-up');
  expect(await account.registry()).toEqual({ url, variable: 'NPM_TOKEN', token: 'made-up' });
  expect((await account.test()).warnings).toHaveLength(1);
  expect(JSON.stringify(server.requests)).not.toContain('made-up');
  await server.goOffline();
  expect(await problemOf(account.test())).toMatchObject({ kind: 'unreachable' });
});
