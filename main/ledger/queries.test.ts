import Sqlite from 'better-sqlite3';
import * as fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { instant, MINUTE } from '../../core/basics.ts';
import { seeded } from '../../core/testing/seeded.ts';
import { scratchFolder } from '../testing/engine.ts';
import { openLedger } from './index.ts';

const THEN = instant(0);

function ledgerForTest() {
  const ledger = openLedger(scratchFolder());
  onTestFinished(() => ledger.close());
  return ledger;
}

function runOf(number: number, more = {}) {
  const start = { trigger: 'schedule', writes: 'act', reason: '', outcomes: {}, createdAt: THEN };
  return { id: `run-${number}`, loop: 'a', status: 'done', ...start, ...more };
}

test('the queries behind every tick, screen and sweep scan no table that grows', () => {
  const ledger = ledgerForTest();
  const prepare = vi.spyOn(Sqlite.prototype, 'prepare');
  const queries = [
    () => ledger.runs.open(),
    () => ledger.runs.open('a'),
    () => ledger.runs.recent('a', 10),
    () => ledger.runs.list({ loop: 'a', before: 'b', limit: 50 }),
    () => ledger.runs.list({ since: THEN, limit: 50 }),
    () => ledger.runs.list({ status: ['done', 'failed'], since: THEN, limit: 50 }),
    () => ledger.runs.list({ loop: 'a', status: ['failed'], limit: 50 }),
    () => ledger.runs.list({ search: '登录 page', loop: 'a', status: ['done'], before: 'b', limit: 50 }),
    () => ledger.items.of('a'),
    () => ledger.items.results('a', 50),
    () => ledger.items.tallySince(THEN),
    () => ledger.items.urgentSince(THEN),
    () => ledger.events.after('a', 0),
    () => ledger.batches.inState('open'),
    () => ledger.batches.unclosedOfItem('a', 'b'),
    () => ledger.effects.of('a'),
    () => ledger.handled.get('a', 'b', 'c'),
    () => ledger.handled.dateNew(0, 200),
    () => ledger.handled.dropSummaries(THEN, 200),
    () => ledger.handled.prune('a', '', 0, 0, 200),
  ];
  for (const query of queries) query();
  const [db] = prepare.mock.contexts;
  const statements = prepare.mock.calls.map(([sql]) => sql);
  prepare.mockRestore();

  const steps = statements.flatMap((sql) =>
    db.prepare(`EXPLAIN QUERY PLAN ${sql.replaceAll('?', '1')}`).all(),
  );
  const bounded = /^SCAN (?:\(subquery|unindexed|json_each|trigrams VIRTUAL TABLE INDEX \d+:M)/;
  expect(statements).toHaveLength(queries.length);
  expect(steps.filter(({ detail }) => detail.startsWith('SCAN') && !bounded.test(detail))).toEqual([]);
});

test('any list finds exactly what reading every run would, whether or not the index has caught up', async () => {
  const text = (maxLength: number) =>
    fc.string({ unit: fc.constantFrom(...Array.from('ab登录页😀"*(é ')), maxLength });
  const loop = fc.constantFrom('a', 'ab', 'b');
  const status = fc.constantFrom('done', 'failed', 'running');
  const minute = fc.nat(99).map((minutes) => instant(minutes * MINUTE));
  const anyRun = fc.record({
    loop,
    status,
    createdAt: minute,
    endedAt: fc.option(minute, { nil: undefined }),
  });
  const row = fc.record({ run: anyRun, own: text(8), item: text(12) });
  const ledger = ledgerForTest();
  const runs = [];
  // A hundred of them are then written anew, so the index holds old words too.
  for (const [turn, { run, own, item }] of (await fc.sample(row, seeded(250))).entries()) {
    const number = turn % 150;
    runs[number] = { ...ledger.runs.put(runOf(number, run)), words: `${own} ${item}` };
    ledger.search.put(runs[number].id, '', [own]);
    ledger.search.put(runs[number].id, 'item', [item]);
    if (turn === 149 || turn === 220) expect(ledger.search.index(Infinity)).toBe(false);
  }

  const before = fc.nat(149).map((number) => `run-${number}`);
  const anyQuery = fc.record(
    {
      search: text(5),
      loop,
      status: fc.array(status),
      since: minute,
      before,
      limit: fc.integer({ min: 1, max: 60 }),
    },
    { requiredKeys: ['search', 'limit'] },
  );
  await fc.assert(
    fc.property(anyQuery, (query) => {
      const expected = runs
        .slice(0, query.before && Number(query.before.slice(4)))
        .filter((run) => query.search.split(' ').every((term) => run.words.includes(term)))
        .filter((run) => (query.loop ?? run.loop) === run.loop)
        .filter((run) => !query.status?.length || query.status.includes(run.status))
        .filter((run) => (run.endedAt ?? run.createdAt) >= (query.since ?? ''))
        .toReversed()
        .slice(0, query.limit);
      expect(ledger.runs.list(query).map(({ id }) => id)).toEqual(expected.map(({ id }) => id));
    }),
    seeded(400),
  );
  for (const search of ['\0', 'a\0b', '\ud83d', '\u0001a\u0001'])
    expect(() => ledger.runs.list({ search, loop: '', limit: 1 })).not.toThrow();
});

test('a loop’s results follow its items, and go with their run as its index entry does', () => {
  const prepare = vi.spyOn(Sqlite.prototype, 'prepare');
  const ledger = ledgerForTest();
  const [db] = prepare.mock.contexts;
  prepare.mockRestore();
  const item = { revision: '1', reference: '', title: '', confidential: false, summary: '', holds: [] };
  const put = (key: string, detail?) =>
    ledger.items.put({ ...item, run: 'run-0', key, outcome: 'briefed', active: false, detail });
  for (let number = 0; number < 40; number++)
    ledger.search.put(ledger.runs.put(runOf(number, { endedAt: THEN })).id, '', ['word']);
  put('later');
  put('kept', { kind: 'inbox' });
  put('cleared', { kind: 'inbox' });
  put('cleared');
  put('later', { kind: 'inbox' });
  expect(ledger.items.results('a', 9).map(({ key }) => key)).toEqual(['kept', 'later']);
  expect(ledger.items.results('b', 9)).toEqual([]);

  const counts = () =>
    ['results', 'unindexed', 'trigrams'].map((table) =>
      db.prepare(`SELECT count(*) FROM ${table}`).pluck().get(),
    );
  expect([ledger.search.index(1), ledger.search.index(Infinity), counts()]).toEqual([
    true,
    false,
    [2, 32, 8],
  ]);
  expect([ledger.runs.prune(instant(1), 200), counts()]).toEqual([40, [0, 0, 0]]);
});
