import { once } from 'node:events';
import { globSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { jobOptions } from '../connectors/testing/open.ts';
import { engineWithLoop } from '../main/testing/engine.ts';
import { rig } from '../workers/runtime/testing/rig.ts';
import { loop } from './loops/outages/loop.ts';
import { open } from './statuspage/client.ts';
import { statuspage } from './statuspage/manifest.ts';

// The two catalog lines that the page has its reader add.
vi.mock('../connectors/catalog.ts', async (real) => ({
  CONNECTORS: [...(await real()).CONNECTORS, (await import('./statuspage/manifest.ts')).statuspage],
}));
vi.mock('../workers/loops/catalog.ts', async (real) => ({
  LOOP_KINDS: [...(await real()).LOOP_KINDS, (await import('./loops/outages/manifest.ts')).outages],
}));

const read = (path) => readFileSync(join(import.meta.dirname, path), 'utf8');
const incident = (id, name) => ({
  id,
  name,
  shortlink: `https://status.example/${id}`,
  incident_updates: [],
});

test('the page shows every example exactly as it is', () => {
  const shown = [
    ...read('../docs/extending.md').matchAll(/\(\.\.\/examples\/(\S+\.ts)\):\n\n```ts\n([^]*?)```/g),
  ];
  const files = globSync('*/**/*.ts', { cwd: import.meta.dirname });
  expect(files).toHaveLength(4);
  expect(Object.fromEntries(shown.map(([, path, code]) => [path, code]))).toEqual(
    Object.fromEntries(files.map((path) => [path, read(path)])),
  );
});

test('the manifests alone give the app an account type and a kind of loop', async () => {
  const { api } = await engineWithLoop();
  await api('account.add', { id: 'status', type: 'statuspage', settings: { url: 'status.example' } });
  const entry = { id: 'outages', kind: 'outages', use: ['status'] };
  await expect(api('loop.add', entry)).rejects.toThrow('“relyOn” is missing');
  const added = await api('loop.add', { ...entry, settings: { relyOn: ['Webhooks'] } });
  expect(added.permissions.can).toEqual(['Read from status']);
});

test('the loop reads the connector, tells of each incident once, and reports a page that it cannot read', async () => {
  let answer = {
    page: { name: 'Host' },
    incidents: [incident('a', 'Webhooks are late'), incident('b', 'Slow search')],
  };
  const server = createServer((_, response) => response.end(JSON.stringify(answer))).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  const settings = { url: `http://127.0.0.1:${server.address().port}` };
  const connection = await open({ ...jobOptions(), account: 'status', routes: statuspage.routes, settings });
  expect(await connection.test()).toMatchObject({ identity: 'Host' });

  const { run, asked } = rig(loop, {
    accounts: { status: { type: 'statuspage', ...connection } },
    settings: { relyOn: ['Webhooks'] },
    answer: ({ parts }) => ({ touchesUs: parts[0].text.includes('Webhooks'), why: 'Because.' }),
  });
  expect((await run()).items).toMatchObject([
    { outcome: 'briefed', briefing: { title: 'Webhooks are late' } },
    { outcome: 'quiet' },
  ]);
  expect(await run()).toEqual({ items: [], problem: undefined });
  expect(asked).toHaveLength(2);
  answer = { error: 'Gone' };
  expect((await run()).problem).toMatchObject({ kind: 'bad-answer' });
});
