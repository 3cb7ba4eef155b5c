import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { startSearx } from '../../e2e/servers/searx.ts';
import { serveOnLoopback } from '../../e2e/stand-ins/loopback.ts';
import { describeSearch } from '../testing/contracts/search.ts';
import { openAccount, problemOf, stopAfterTest } from '../testing/open.ts';

const HIT = { title: '发布说明', url: 'https://news.example/notes', content: 'It is out.' };
let searx;
let hits = [];
beforeAll(async () => {
  searx = await startSearx((query) => (query.includes('notes') ? [HIT] : hits));
}, 120_000);
afterAll(() => searx?.stop());

async function search(query, url = searx.url) {
  return (await openAccount('searxng', { url })).search.search(query, { days: 2, limit: 5 });
}

test('finds results through an engine that cannot limit by time, at a pasted address', async () => {
  expect(await search('notes & 说明', `${searx.url}/search?q=earlier`)).toEqual([
    { title: HIT.title, url: HIT.url, snippet: HIT.content },
  ]);
  expect(searx.engine.requests.map(({ query }) => query.q)).toEqual(['notes & 说明']);
  expect(await search('something else')).toEqual([]);
});

test('a query stays text, and chooses no engine or language', async () => {
  await search('!lo :fr notes');
  expect(searx.engine.requests.at(-1).query.q).toBe('lo fr notes');
});

test('a dead engine is a failure with a fix, not an empty result', async () => {
  await searx.engine.goOffline();
  onTestFinished(() => searx.engine.comeBack());
  expect(await problemOf(search('notes'))).toMatchObject({
    kind: 'bad-answer',
    message: expect.stringContaining('did not answer: loopback'),
    fix: expect.stringContaining('settings.yml'),
  });
});

describeSearch('searxng', async (found) => {
  hits = found;
  onTestFinished(() => searx.engine.clearFaults());
  return {
    open: (effects) => openAccount('searxng', { url: searx.url }, undefined, { effects }),
    breakDown: () => searx.engine.fault({ kind: 'bad-gateway', times: Infinity }),
  };
});

test('JSON that is switched off names the setting (a stand-in, since searx has no such switch)', async () => {
  const server = await stopAfterTest(serveOnLoopback(() => ({ status: 403, body: '<h1>Forbidden</h1>' })));
  expect(await problemOf(search('notes', server.origin))).toMatchObject({
    kind: 'forbidden',
    fix: expect.stringContaining('search.formats'),
  });
});
