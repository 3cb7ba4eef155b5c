import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { toProblem } from '../core/problem.ts';
import { requireFreeId } from './accounts/registry.ts';
import { addGoal } from './goals/create.ts';
import { parseJsonFile, parseLoops } from './loops/parse.ts';
import { engineWithLoop, testEngine } from './testing/engine.ts';

const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const entry = (index) => ({ id: `loop-${index}`, kind: 'issues', schedule: '0 9 * * *' });
const loopsFile = (loops) => JSON.stringify({ version: 1, loops });
const padded = (text, length) => `/*${'x'.repeat(length - text.length - 4)}*/${text}`;
const readLoops = (text) => parseLoops(text, (loop) => loop);
const readJson = (text) => parseJsonFile('file', text, () => {});
const problemOf = (attempt) =>
  Promise.resolve()
    .then(attempt)
    .then(() => undefined, toProblem);

test.each([
  ['bytes in loops.json', 5_000_000, (count) => readLoops(padded(loopsFile([]), count)), /larger than 5 MB/],
  ['loops', 1000, (count) => readLoops(loopsFile(many(count, entry))), /up to 1000 loops/],
  [
    'values in one loop',
    50_000,
    (count) => readLoops(loopsFile([{ ...entry(0), settings: { list: Array(count - 6).fill(0) } }])),
    /loops\.0.*more than 50000 values/,
  ],
  [
    'values in a file',
    250_000,
    (count) => readJson(`[${'0,'.repeat(count - 1)}]`),
    /more than 250000 values/,
  ],
  ['levels in a file', 64, (count) => readJson('['.repeat(count) + ']'.repeat(count)), /64 levels/],
  ['accounts', 1000, (count) => requireFreeId(many(count - 1, entry), 'new'), /up to 1000 accounts/],
])('there may be so many %s, and one more is refused with a fix', async (_, limit, attempt, cause) => {
  expect(await problemOf(() => attempt(limit))).toBeUndefined();
  expect(await problemOf(() => attempt(limit + 1))).toMatchObject({
    kind: 'invalid',
    message: expect.stringMatching(cause),
    fix: expect.any(String),
  });
});

test('a file of nothing but brackets is read only as far as the first that is too deep', () => {
  expect(() => readJson('['.repeat(2_000_000))).toThrow(/line 1, column 65: This is nested/);
});

test('the thousandth goal gets as far as its settings, and the next is refused', () => {
  const add = (count) => () =>
    addGoal(
      { ledger: { goals: { all: () => many(count - 1, entry) } }, loops: { all: () => [] } },
      'new',
      {},
    );
  expect(add(1000)).toThrow(/“objective” is missing/);
  expect(add(1001)).toThrow(/up to 1000 goals/);
});

test('instructions are refused by their length, and without being read by their size or for being a pipe', async () => {
  const app = await testEngine();
  const path = app.path('instructions', 'global.md');
  const read = () => app.api('instructions.get', {});
  mkdirSync(app.path('instructions'), { recursive: true });
  writeFileSync(path, '字'.repeat(100_000));
  expect(await read()).toHaveLength(100_000);
  writeFileSync(path, 'x'.repeat(100_001));
  await expect(read()).rejects.toThrow(/longer than 100,000 characters\. Shorten it/);
  // Node cannot read a file of this size at all, and would say so.
  truncateSync(path, 3 * 2 ** 30);
  await expect(read()).rejects.toThrow(/longer than 100,000 characters/);
  rmSync(path);
  execFileSync('mkfifo', [path]);
  await expect(read()).rejects.toThrow(/is not a text file/);
});

test('a loop that would take loops.json past its limit is refused, and the file stays as it is', async () => {
  const app = await engineWithLoop();
  const full = padded(readFileSync(app.path('loops.json'), 'utf8'), 4_999_990);
  writeFileSync(app.path('loops.json'), full);
  await expect(app.addLoop({ id: 'another' })).rejects.toThrow(/^loops.json is larger than 5 MB/);
  expect(readFileSync(app.path('loops.json'), 'utf8') === full).toBe(true);
  expect((await app.api('loop.list', {})).map(({ id }) => id)).toEqual(['issues']);
});

test('an export that could not be restored is refused', async () => {
  const app = await testEngine();
  const add = (id) =>
    app.api('account.add', {
      id,
      type: 'rss',
      settings: { urls: many(600, (index) => `https://example.com/${index}/${'news/'.repeat(360)}feed`) },
    });
  await add('one');
  expect((await app.api('move.export', {})).text.length).toBeGreaterThan(1_000_000);
  await add('two');
  await expect(app.api('move.export', {})).rejects.toThrow(/too large to restore/);
});
