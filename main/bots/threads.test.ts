import { expect, test } from 'vitest';
import { HOUR, MINUTE, SECOND } from '../../core/basics.ts';
import { fail } from '../../core/problem.ts';
import { answers, OWNER, TEAMMATE, teamWithBot } from './testing/team.ts';

const threadOf = ({ job }) => job.conversation.place.thread;

/** Turns in these threads go on until the test lets them end. */
function slowIn(team, threads) {
  const waiting = new Map();
  team.agent = async (host) => {
    const thread = threadOf(team.turns.at(-1));
    if (!threads.includes(thread)) return answers(host);
    await answers(host, { text: 'Looking.' });
    return new Promise((resolve) => waiting.set(thread, resolve));
  };
  return async (thread) => {
    waiting.get(thread)();
    await team.app.pass(SECOND);
  };
}

test('a slow thread holds up no other, and each run keeps to its own', async () => {
  const team = await teamWithBot();
  slowIn(team, ['t1']);
  await team.say(TEAMMATE, 'A hard question.');
  await team.say(TEAMMATE, 'An easy one.', { thread: 't2' });
  await team.dm(OWNER, 'Another.');
  await team.app.pass(SECOND);
  expect([...team.said(), ...team.said('D1')].map(({ thread }) => thread)).toEqual(['t1', 't2', 'D1']);
  expect(team.turns.map(({ job }) => job.conversation.reach)).toEqual(['shared', 'shared', 'private']);
});

test('three threads are served at once, and a busy one gives way to the one that is queued', async () => {
  const team = await teamWithBot();
  const finish = slowIn(team, ['t1', 't2', 't3']);
  for (const thread of ['t1', 't2', 't3', 't4', 't1']) await team.say(OWNER, 'A question.', { thread });
  await team.app.pass(MINUTE);
  expect(team.turns.map(threadOf)).toEqual(['t1', 't2', 't3']);
  await finish('t1');
  expect(team.turns.map(threadOf)).toEqual(['t1', 't2', 't3', 't4', 't1']);
});

test('a thread that keeps having to wait holds up no other, and is given up once it is late', async () => {
  const team = await teamWithBot();
  const serve = team.app.world.jobs['bot.answer'];
  team.app.world.jobs['bot.answer'] = (job, worker) =>
    threadOf({ job }) === 't1' ? fail('unreachable', 'No route.') : serve(job, worker);
  await team.say(TEAMMATE, 'First.');
  await team.say(TEAMMATE, 'Second.', { thread: 't2' });
  await team.app.pass(SECOND);
  expect(team.said()).toMatchObject([{ thread: 't2' }]);
  await team.app.pass(2 * HOUR);
  expect((await team.app.runs('helper')).map(({ status }) => status)).toEqual(['stopped', 'done']);
  expect((await team.cards())[0].bot.messages).toMatchObject([{ text: 'First.' }]);
});

test('Run now starts no agent, and says why', async () => {
  const team = await teamWithBot();
  expect(await team.app.run('helper')).toMatchObject({
    status: 'skipped',
    reason: 'No message waits for an answer.',
  });
  expect(team.app.jobs('bot.answer')).toEqual([]);
});

test('questions that come at once in several threads cannot overdraw a budget', async () => {
  const team = await teamWithBot({ settings: { perHour: 2 } });
  await Promise.all(['t1', 't2', 't3'].map((thread) => team.say(TEAMMATE, 'A question.', { thread })));
  await team.app.pass(MINUTE);
  expect(team.turns.map(threadOf)).toEqual(['t1', 't2']);
});
