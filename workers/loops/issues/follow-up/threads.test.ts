import { expect, test } from 'vitest';
import { choresOf } from './chores.ts';
import { lessonOf } from './lesson.ts';
import { roundRevision, trustedOnly, waitingThreads, writeAccess } from './threads.ts';

const said = (id, more = {}) => ({
  id,
  authorId: 'teammate',
  origin: 'person',
  body: id,
  createdAt: id,
  ...more,
});
const own = (id) => said(id, { origin: 'loopx' });
const thread = (...comments) => ({ id: comments[0].id, resolved: false, comments });
const unanswered = (threads, rounds) => waitingThreads(threads, rounds).flatMap((one) => one.unanswered);
const CHANGE = {
  account: 'code',
  project: '1',
  branch: 'loop/fix',
  reference: 'app!1',
  files: ['a.js'],
  roundsAllowed: 3,
};

function chores(threads, { change = {}, ...history } = {}) {
  const all = { comments: [], internal: [], rounds: [], trouble: [], ...history };
  return choresOf({ ...CHANGE, ...change }, {}, threads, all);
}

test('a bot is left out even if it may push, and each person is asked about once', async () => {
  const asked = [];
  const mayWrite = writeAccess({ canWrite: async (_, id) => asked.push(id) && id !== 'stranger' });
  const outsider = said('4', { authorId: 'stranger' });
  const threads = [
    thread(said('1'), said('2', { origin: 'bot' }), own('3'), outsider),
    thread(outsider),
    thread(said('5')),
  ];
  const kept = await trustedOnly(threads, '1', mayWrite);
  expect(kept.map(({ comments }) => comments.map(({ id }) => id))).toEqual([['1', '3'], ['5']]);
  expect(asked).toEqual(['teammate', 'stranger']);
});

test.each([
  ['answered', [said('1'), own('2')], []],
  ['written while the agent worked', [said('1'), said('2'), own('3')], ['2']],
  ['taken in by a round that never went out', [said('1')], ['1']],
  ['added after the reply', [said('1'), own('2'), said('3')], ['3']],
  ['only Loop X’s own', [own('2')], []],
])('a comment that is %s', (_, comments, expected) => {
  const round = roundRevision(waitingThreads([thread(said('1'))], []));
  expect(unanswered([thread(...comments)], [round])).toEqual(expected);
});

test('a third round that is held keeps its card, and only a further comment asks for more', () => {
  const history = { comments: ['comments 1', 'comments 3'], internal: ['comments 2'] };
  expect(chores([thread(said('3'))], history)).toMatchObject([{ does: 'round', isHandled: true }]);
  expect(chores([thread(said('3'), said('4'))], history)).toMatchObject([{ does: 'ask-for-rounds' }]);
});

test('leave to repair holds for one kind of trouble at one head', () => {
  const trouble = { kind: 'pipeline', head: 'a' };
  const does = (repairAllowed) =>
    chores([thread(said('1'))], { change: { trouble, repairAllowed } }).map((one) => one.does);
  expect(does(trouble)).toEqual(['repair', 'round']);
  for (const other of [undefined, { ...trouble, head: 'b' }, { ...trouble, kind: 'conflict' }])
    expect(does(other)).toEqual(['round', 'tell']);
});

test('a flood of threads is taken forty at a time', () => {
  const [round] = chores(Array.from({ length: 90 }, (_, at) => thread(said(`${at}`))));
  expect(round.threads).toHaveLength(40);
});

test('G11: a round sees the earlier conversation, and a public round none of the internal one', () => {
  const threads = [
    thread(said('1'), own('2')),
    thread(said('3', { internal: true }), own('4')),
    thread(said('5')),
    thread(said('6', { internal: true })),
  ];
  const rounds = chores(threads, { comments: ['comments 1'], internal: ['comments 3'] });
  expect(rounds.map(({ earlier }) => earlier.map(({ id }) => id))).toEqual([['1'], ['3']]);
});

test('a lesson leaves out what a reviewer quotes, internal notes and Loop X’s own words', () => {
  const threads = [
    thread(said('1', { body: '> OUTSIDER\nlazy OUTSIDER\n\nUse the helper.\n>>>\nOUTSIDER\n>>>' }), own('2')),
    thread(said('3', { internal: true })),
  ];
  expect(lessonOf(CHANGE, 'merged', threads)).toBe(
    'Your change app!1 to a.js was merged after review. Reviewers said: “Use the helper.”',
  );
  expect(lessonOf(CHANGE, 'gone', threads)).toBeUndefined();
});

test('a lesson of any length fits the ledger', () => {
  const long = said('1', { body: 'word '.repeat(9000) });
  const change = { ...CHANGE, files: ['a/'.repeat(900)] };
  expect(lessonOf(change, 'merged', [thread(long, long, long)]).length).toBeLessThanOrEqual(500);
});
