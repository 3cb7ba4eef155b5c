import { expect, test } from 'vitest';
import { ProblemError } from '../../core/problem.ts';
import { takeTurn } from './turn.ts';

const raise = (problem) => Promise.reject(new ProblemError({ message: problem.kind, ...problem }));
const answered = async () => ({ outcome: 'answered', summary: '' });

function lead(key, work = answered, source = 'one') {
  const item = { key, revision: 'r', reference: key, title: key, confidential: false };
  return { ...item, source, open: async () => ({ item, work }) };
}

/** Takes a turn against a main that has handled `handled` and answers `item.begin` with `verdicts`. */
function turnOver(leads, { handled = [], verdicts = {}, only, before, ...discovery } = {}) {
  const finished = [];
  const main = {
    'items.pending': (items) => items.map(({ key }) => key).filter((key) => !handled.includes(key)),
    'wake.set': () => undefined,
    'item.history': () => [{ outcome: 'answered', summary: '' }],
    'item.begin': ({ key }) => verdicts[key] ?? 'work',
    'item.finish': ({ item, report }) => finished.push(`${item.key}@${item.revision} ${report.outcome}`),
  };
  const job = { signal: new AbortController().signal, host: async (name, input) => main[name](input) };
  const loop = { discover: async () => ({ leads, problems: [], sources: 2, limit: 10, ...discovery }) };
  return { finished, result: takeTurn({ job, only, finished: before, record() {} }, loop) };
}

test('items are worked one at a time', async () => {
  const log = [];
  const slow = (key) => async () => {
    log.push(`start ${key}`);
    await new Promise(setImmediate);
    log.push(`end ${key}`);
    return answered();
  };
  await turnOver([lead('a', slow('a')), lead('b', slow('b'))]).result;
  expect(log).toEqual(['start a', 'end a', 'start b', 'end b']);
});

test('handled and skipped items take none of the limit, and the rest are counted', async () => {
  const skipped = { ...lead('b'), open: async () => ({ skip: 'It is closed.' }) };
  const { finished, result } = turnOver([lead('a'), skipped, lead('c'), lead('d'), lead('e')], {
    handled: ['a'],
    limit: 1,
  });
  expect(await result).toEqual({ problems: [], deferred: 2 });
  expect(finished).toEqual(['c@r answered']);
});

test('an item that goes on waiting with no model call takes none of the limit', async () => {
  const waits = async () => ({ outcome: 'waiting', summary: 'The branch is red.' });
  const { finished, result } = turnOver([lead('a', waits), lead('b'), lead('c')], { limit: 1 });
  expect(await result).toEqual({ problems: [], deferred: 1 });
  expect(finished).toEqual(['a@r waiting', 'b@r answered']);
});

test('G12: a resumed run works only what is left of its limit', async () => {
  const { finished, result } = turnOver([lead('a'), lead('b'), lead('c')], { limit: 3, before: 2 });
  expect((await result).deferred).toBe(2);
  expect(finished).toEqual(['a@r answered']);
});

test('one item’s failure does not stop the rest', async () => {
  const { finished, result } = turnOver([lead('a', () => Promise.reject(new Error('bug'))), lead('b')]);
  await result;
  expect(finished).toEqual(['a@r failed', 'b@r answered']);
});

test('a broken project is set up once, and other projects go on', async () => {
  const broken = () => raise({ kind: 'project' });
  const { finished, result } = turnOver([lead('a', broken), lead('b', broken), lead('c', answered, 'two')]);
  expect((await result).deferred).toBe(1);
  expect(finished).toEqual(['a@r failed', 'c@r answered']);
});

test('an unreachable host makes the run wait, after the other hosts’ work', async () => {
  const lost = () => raise({ kind: 'unreachable' });
  const { finished, result } = turnOver([lead('a', lost), lead('b'), lead('c', answered, 'two')]);
  await expect(result).rejects.toMatchObject({ problem: { kind: 'unreachable' } });
  expect(finished).toEqual(['a@r waiting', 'c@r answered']);
});

test('M3: a usage limit ends the turn at once and leaves the item waiting', async () => {
  const limited = () => raise({ kind: 'usage-limit', agent: 'claude' });
  const { finished, result } = turnOver([lead('a', limited), lead('b', answered, 'two')]);
  await expect(result).rejects.toMatchObject({ problem: { kind: 'usage-limit' } });
  expect(finished).toEqual(['a@r waiting']);
});

test('a pause starts no further item', async () => {
  const { finished, result } = turnOver([lead('a'), lead('b'), lead('c')], { verdicts: { b: 'stop' } });
  expect((await result).deferred).toBe(2);
  expect(finished).toEqual(['a@r answered']);
});

test('“could not look” is never reported as “nothing new”', async () => {
  const problem = { kind: 'signed-out', message: 'The token was refused.' };
  expect((await turnOver([], { problems: [problem] }).result).problems).toEqual([problem]);
  await expect(turnOver([], { problems: [problem], sources: 1 }).result).rejects.toMatchObject({ problem });
});

test('an item asked for by name is worked again, under a revision of its own', async () => {
  const { finished, result } = turnOver([lead('a')], { handled: ['a'], only: 'address' });
  await result;
  expect(finished).toEqual(['a@r+1 answered']);
});
