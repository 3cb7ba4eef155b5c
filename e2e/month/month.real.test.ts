// Thirty days on a laptop, with the real engine, ledger, backups, workers and loops, in one process and on a clock
// that is handed in. Services, agents and git are stand-ins. MONTH_SEED picks another month.
import { mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { HOUR } from '../../core/basics.ts';
import { LOOP_KINDS } from '../../workers/loops/catalog.ts';
import { LOOPS } from './loops.ts';
import { dueSlots, faultsInAccount } from './oracle.ts';
import { openSimulation } from './simulate.ts';
import { laterMorning, storyOf } from './story.ts';

const SEED = Number(process.env.MONTH_SEED ?? 1);

/** What has to be written about each kind of arrival. */
const WRITES = {
  mail: ['mail.label', 'digest'],
  urgent: ['mail.label', 'mail.draft', 'notice'],
  vip: ['mail.label', 'mail.draft', 'notice'],
  post: ['digest'],
  issue: ['issue.comment'],
  bug: ['change.open'],
  change: ['review.draft', 'notice'],
  pipeline: ['diagnosis'],
  tag: ['notes'],
};

const folder = realpathSync(mkdtempSync(join(tmpdir(), 'loopx-month-')));
let laptop, network, services, record, play;
const arrived = (kind) => record.arrivals.filter((arrival) => arrival.kind === kind);
const isWritten = (write, { name }) => services.writes.has(`${write} ${name}`);

beforeAll(async () => {
  ({ laptop, network, services, record, play } = await openSimulation(folder));
  await play(await storyOf(SEED));
});

afterAll(async () => {
  await laptop?.quit();
  vi.restoreAllMocks();
  vi.useRealTimers();
  rmSync(folder, { recursive: true });
});

test('every kind of loop was on, and met every kind of fault', () => {
  expect(new Set(LOOPS.map(({ kind }) => kind))).toEqual(new Set(LOOP_KINDS.map(({ kind }) => kind)));
  const succeeded = [...record.runs.values()].filter(({ status }) => status === 'done');
  expect(new Set(succeeded.map(({ loop }) => loop))).toEqual(
    new Set([...LOOPS.map(({ kind }) => kind), 'goal-ship']),
  );
  expect(network.met).toEqual(
    new Set(['unreachable', 'unavailable', 'rate-limited', 'signed-out', 'usage-limit', 'unconfirmed']),
  );
  expect(record.blows.size).toBe(12);
});

test.each(LOOPS)('every due slot of $kind has exactly one outcome', (loop) => {
  const runs = [...record.runs.values()].filter((run) => run.loop === loop.kind);
  const due = dueSlots(loop, record.zones, record.from, laptop.now());
  expect(
    faultsInAccount(
      due,
      runs.filter(({ slots }) => slots),
    ),
  ).toEqual([]);
  expect(runs.filter(({ status }) => !['done', 'failed', 'skipped', 'stopped'].includes(status))).toEqual([]);
});

test('in thirty days no write is doubled and no item is lost', async () => {
  expect([...services.writes].filter(([, times]) => times.length > 1)).toEqual([]);
  for (const [kind, writes] of Object.entries(WRITES))
    for (const write of writes)
      expect(
        arrived(kind).filter((one) => !isWritten(write, one)),
        write,
      ).toEqual([]);
  expect(await laptop.api('goal.show', { id: 'ship' })).toMatchObject({ status: 'done' });
  expect(isWritten('change.open', { name: 'goal' })).toBe(true);

  // These two are of no use once their time has passed. They are then on record as missed.
  const unbriefed = arrived('meeting').filter((one) => !isWritten('brief', one));
  expect(unbriefed.filter(({ name }) => record.items.get(name) !== 'skipped')).toEqual([]);
  const unanswered = arrived('question').filter((one) => !isWritten('chat.send', one));
  const hasCause = ({ at, state }) =>
    state !== 'awake' || record.disturbed.some(([from, until]) => from < at + HOUR && at < until);
  expect(unanswered.filter((one) => !hasCause(one) || !record.unanswered.has(one.name))).toEqual([]);
});

test('work goes on once a fault is over, with no stale token and no alert left standing', async () => {
  expect([...record.stalls]).toEqual([]);
  expect(network.staleTokens).toBe(0);
  expect(await laptop.api('status')).toMatchObject({ alerts: [], reviewCount: 0 });
  expect(laptop.isKeptAwake).toBe(false);
});

// History is kept for a week, so all should be at its full size by day 10. What grew on would double by day 30.
test('disk, handles and timers level off', () => {
  const most = (read, from = 0, to = Infinity) =>
    Math.max(...record.gauges.filter(({ day }) => day >= from && day < to).map(read));
  for (const part of ['ledger.db', 'backups', 'progress']) {
    const bytes = (gauges) => gauges.bytes[part];
    expect(most(bytes, 16), part).toBeLessThan(1.4 * most(bytes, 0, 16));
  }
  expect(most(({ bytes }) => bytes['ledger.db-wal'])).toBeLessThan(6e6);
  expect(most(({ bytes }) => bytes.logs)).toBeLessThan(4.01e6);
  expect(readFileSync(laptop.path('logs', 'loopx.1.log'), 'utf8')).toContain('engine started');
  expect(most(({ bytes }) => bytes.worktrees)).toBeLessThan(8 * 20_000);

  const [first, last] = [record.gauges[0].counts, record.gauges.at(-1).counts];
  expect(last).toMatchObject({ backups: 5, logs: 4, workers: 1 });
  expect(last.worktrees).toBeLessThan(5);
  for (const count of ['descriptors', 'handles', 'timers'])
    expect(last[count], count).toBeLessThanOrEqual(first[count] + 1);
});

test('past the longest retention, all that grows is a short row for each item that could come back', async () => {
  await laptop.sleep();
  for (let visit = 1; visit <= 18; visit++) await play(laterMorning(visit));
  const [before, after] = record.gauges.slice(-2);
  const grown = Object.entries(after.rows).map(([table, rows]) => [table, rows - before.rows[table]]);
  // Two issues, a merge request and a pipeline. The notes on a review and on a meeting level off by their number.
  expect(Object.fromEntries(grown.filter(([, rows]) => rows > 0))).toEqual({ handled: 4, memory: 2 });
  expect(after.bytes['ledger.db']).toBe(record.gauges.at(-12).bytes['ledger.db']);
  expect([...services.writes].filter(([, times]) => times.length > 1)).toEqual([]);
});
