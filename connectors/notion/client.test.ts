import { expect, test, vi } from 'vitest';
import { startNotion } from '../../e2e/stand-ins/notion.ts';
import { describeNotify } from '../testing/contracts/notify.ts';
import { describePages } from '../testing/contracts/pages.ts';
import { jobOptions, openAccount, problemOf, stopAfterTest } from '../testing/open.ts';
import { notion as manifest, NotionSettings, pageIdIn, parentIdOf } from './manifest.ts';
import { openSession } from './session.ts';

vi.mock('node:timers/promises', () => ({ setTimeout: async () => undefined }));

const ID = '0123456789abcdef0123456789abcdef';

async function start(settings = {}) {
  const notion = await stopAfterTest(startNotion());
  const open = (effects = manifest.effects) =>
    openAccount('notion', { ...notion.account.settings, ...settings }, notion.account.secret, { effects });
  return { notion, open, ...(await open()) };
}

function message(texts = ['One line']) {
  const sections = [{ heading: 'Fixed', lines: texts.map((text) => ({ text })) }];
  return { kind: 'message.send', digest: { title: 'Issues', summary: '', sections, urgency: 'routine' } };
}

describePages('notion', async () => {
  const { notion, open } = await start();
  return { open, addPage: (seed) => notion.addPage(seed).url };
});

describeNotify('notion', async () => {
  const { notion, open } = await start();
  return {
    ...notion,
    open,
    loseAnswer: () => notion.fault({ kind: 'drop-after-storing' }),
    received: () =>
      notion.messages.map((seen) => ({ ...seen, links: seen.links.map(({ target }) => target) })),
  };
});

test.each([
  `https://www.notion.so/acme/Plan-${ID}?pvs=4#${'f'.repeat(32)}`,
  `https://app.notion.com/p/${ID}`,
  `https://acme.notion.site/Plan-${ID.toUpperCase()}/`,
  `https://www.notion.so/${'a'.repeat(32)}?v=${'b'.repeat(32)}&p=${ID}`,
])('%s names its page', (address) => expect(pageIdIn(address)).toBe(ID));

test('the page for digests is named by its link or id, and nothing else', () => {
  for (const parent of [
    `"https://www.notion.so/${ID}"`,
    `notion.so/Plan-${ID}`,
    ID,
    '01234567-89ab-cdef-0123-456789abcdef',
  ])
    expect(parentIdOf(NotionSettings.parse({ parent }).parent)).toBe(ID);
  for (const parent of ['Digests', `https://notion.so.example/${ID}`])
    expect(NotionSettings.safeParse({ parent }).success).toBe(false);
});

test('a page’s files lose their signatures, and one in the trash is not read', async () => {
  const { notion, pages } = await start();
  const page = notion.addPage({
    title: 'Plan',
    paragraphs: ['![](https://files.example/a.png?X-Amz-Signature=abc) Why?'],
  });
  expect((await pages.pageAt(page.url)).text).toBe('![](https://files.example/a.png) Why?');
  page.inTrash = true;
  expect(await problemOf(pages.pageAt(page.url))).toMatchObject({ kind: 'not-found' });
});

test('no call of the SDK can write anywhere but below the chosen page, or change a page', async () => {
  const { notion } = await start();
  const other = notion.addPage({ title: 'Handbook' });
  const { settings, secret } = notion.account;
  const { api, parent } = await openSession({
    ...jobOptions(),
    account: 'work',
    routes: manifest.routes,
    settings,
    secret: async () => secret,
  });
  const page = { properties: { title: { title: [] } }, children: [] };
  const mention = { paragraph: { rich_text: [{ mention: { user: { id: ID } } }] } };
  const calls = [
    () => api.pages.create({ ...page, parent: { page_id: other.id } }),
    () => api.pages.create({ ...page, parent: { workspace: true } }),
    () => api.pages.create({ ...page, parent: { page_id: parent }, children: [mention] }),
    () => api.pages.update({ page_id: parent, in_trash: true }),
    () => api.blocks.children.append({ block_id: parent, children: [] }),
    () => api.blocks.delete({ block_id: parent }),
  ];
  for (const call of calls) expect(await problemOf(call())).toMatchObject({ kind: 'refused' });
  expect(notion.requests).toEqual([]);
  await api.pages.create({ ...page, parent: { page_id: parent } });
  expect(notion.filed()).toHaveLength(1);
});

test('a digest whose answer was lost is found by its key, among any number of others', async () => {
  const { notion, writer } = await start();
  for (let count = 0; count < 120; count++)
    notion.addPage({ title: 'Issues · earlier', parent: notion.parent });
  notion.fault({ kind: 'drop-after-storing', method: 'POST' });
  expect(await problemOf(writer.perform(message(), 'key1'))).toMatchObject({ kind: 'unconfirmed' });
  const { url } = notion.filed().at(-1);
  await writer.perform(message(), 'key2');
  expect(await writer.lookUp(message(), 'key1')).toEqual({ url });
  expect(await writer.lookUp(message(), 'key3')).toBeUndefined();
});

test('a digest beyond Notion’s limits arrives whole and once, even across a rate limit', async () => {
  const { notion, writer } = await start();
  const texts = [
    ...Array.from({ length: 150 }, (_, at) => `Line ${at}.`),
    `a${'😀'.repeat(9000)}`,
    '修'.repeat(19_000),
  ];
  notion.limitNextMessage(1);
  expect(await problemOf(writer.perform(message(texts), 'key'))).toMatchObject({ kind: 'rate-limited' });
  expect(await writer.lookUp(message(texts), 'key')).toBeUndefined();

  expect(await writer.perform(message(texts), 'key')).toEqual({ url: notion.filed()[0].url });
  const filed = notion.messages.map(({ text }) => text.split('\n').slice(1, -1).join('')).join('');
  expect(filed).toBe(`Fixed${texts.join('')}`);
  expect(await writer.lookUp(message(texts), 'key')).toBeDefined();
});

test('a short 429 is waited out', async () => {
  const { notion, writer } = await start();
  notion.fault({ kind: 'rate-limit', times: 2 });
  await writer.perform(message(), 'key');
  expect(notion.filed()).toHaveLength(1);
});

test('without a page for digests it only reads, and Test says so', async () => {
  const { notion, writer, ...account } = await start({ parent: '' });
  expect(await account.test()).toMatchObject({
    identity: 'Loop X, Acme',
    warnings: [expect.stringContaining('only reads')],
  });
  expect((await account.peek({})).items).toEqual([{ title: 'Digests', url: notion.parent.url }]);
  expect(await problemOf(writer.perform(message(), 'key'))).toMatchObject({ kind: 'invalid' });
});

test('a page for digests that is not shared says how to share it', async () => {
  const { notion, ...account } = await start();
  notion.parent.shared = false;
  expect(await problemOf(account.test())).toMatchObject({ fix: expect.stringContaining('Connections') });
});
