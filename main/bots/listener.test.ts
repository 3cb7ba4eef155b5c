import { expect, test } from 'vitest';
import { DAY, HOUR, instant, MINUTE, SECOND } from '../../core/basics.ts';
import { engineWithLoop, settle } from '../testing/engine.ts';
import { OWNER, slackSecret, TEAMMATE, teamWithBot } from './testing/team.ts';

test('no listener runs unless a bot is on', async () => {
  const plain = await engineWithLoop();
  await plain.pass(HOUR);
  expect(plain.jobs('chat.listen')).toEqual([]);

  const team = await teamWithBot();
  const isListeningAfter = async (change) => {
    await change;
    await settle();
    return team.listener() !== undefined;
  };
  const { api } = team.app;
  expect(await isListeningAfter(api('pause', { loop: 'helper' }))).toBe(false);
  expect(await isListeningAfter(api('resume', { loop: 'helper' }))).toBe(true);
  expect(await isListeningAfter(team.app.power('suspend'))).toBe(false);
  expect(await isListeningAfter(team.app.power('resume'))).toBe(false);
  expect(await isListeningAfter(team.app.pass(MINUTE))).toBe(true);
  expect(await isListeningAfter(api('loop.remove', { id: 'helper' }))).toBe(false);
  await api('loop.add', { id: 'helper', kind: 'bot', use: ['slack'] });
  expect(await team.view()).toMatchObject({ owner: undefined, channels: [] });
});

test('several bots share one listener, but never an account', async () => {
  const team = await teamWithBot();
  const { api } = team.app;
  await api('account.add', { id: 'second', type: 'slack-bot', settings: {}, secret: slackSecret('b') });
  await api('loop.add', { id: 'two', kind: 'bot', use: ['second'] });
  await api('loop.add', { id: 'twin', kind: 'bot', use: ['slack'] });
  await settle();
  expect((await api('bot.list', {})).map(({ state }) => state)).toEqual(['listening', 'unpaired', 'offline']);
  expect(team.app.jobs('chat.listen').filter((worker) => worker.isAlive())).toHaveLength(1);
  expect(team.listener().briefing.grant).toMatchObject({
    accounts: [{ id: 'slack' }, { id: 'second' }],
    effects: [],
  });

  const add = (more) => api('loop.add', { id: 'wrong', kind: 'bot', use: ['slack'], ...more });
  await expect(add({ use: ['slack', 'second'] })).rejects.toThrow('one chat account');
  await expect(add({ schedule: '0 9 * * *' })).rejects.toThrow('no schedule');
  await expect(add({ settings: { repositories: [{ project: 'a/b', account: 'code' }] } })).rejects.toThrow(
    'not among',
  );
});

test('a listener that dies is started again with back-off', async () => {
  const team = await teamWithBot();
  team.app.world.jobs['chat.listen'] = (_job, worker) => worker.die();
  void team.listener().die();
  await team.app.pass(29 * SECOND);
  expect(team.app.jobs('chat.listen')).toHaveLength(1);
  await team.app.pass(3 * MINUTE + 2 * SECOND);
  expect(team.app.jobs('chat.listen')).toHaveLength(4);
  expect((await team.view()).state).toBe('offline');
  expect(team.app.notices).toHaveLength(1);
});

test('a revoked token is told once, and a token for another bot inherits no owner', async () => {
  const team = await teamWithBot();
  const problem = { kind: 'signed-out', message: 'The token was revoked.' };
  void team.listener().host('chat.lost', { bot: 'helper', problem });
  await team.app.pass(30 * MINUTE);
  expect(await team.view()).toMatchObject({ state: 'offline', problem: { account: 'slack' } });
  expect(team.app.notices).toHaveLength(1);

  const replace = async (seed) => {
    await team.app.api('account.update', {
      id: 'slack',
      type: 'slack-bot',
      settings: {},
      secret: slackSecret(seed),
    });
    await settle();
    return team.view();
  };
  expect(await replace('b')).toMatchObject({ state: 'listening' });
  expect((await team.app.api('status', {})).alerts).toEqual([]);
  team.identity = { ...team.identity, id: 'B9' };
  expect(await replace('c')).toMatchObject({ state: 'unpaired', channels: [] });
});

test('after time away, a recent mention is answered once and an older one is listed', async () => {
  const team = await teamWithBot();
  const { app } = team;
  team.history.push(await team.say(TEAMMATE, 'Answered before.'));
  await app.pass(MINUTE);
  await app.stop();
  app.clock.jumpTo('2027-01-04T12:00:00Z');
  team.history.push(
    team.message(TEAMMATE, 'Long ago.', { thread: 't2' }),
    team.message(TEAMMATE, 'Chatter.', { thread: 't3', mentionsBot: false }),
  );
  app.clock.jumpTo('2027-01-04T17:40:00Z');
  team.history.push(team.message(TEAMMATE, 'Just now.', { thread: 't4' }));
  app.clock.jumpTo('2027-01-04T18:00:00Z');
  await app.start();
  await app.pass(MINUTE);
  await app.restart();
  await app.pass(MINUTE);

  expect(team.said().map(({ thread }) => thread)).toEqual(['t1', 't4']);
  expect(await team.cards()).toMatchObject([{ bot: { count: 1, messages: [{ text: 'Long ago.' }] } }]);
});

test('a clock that is hours ahead neither ages a mention nor makes a catch-up skip one', async () => {
  const team = await teamWithBot();
  const { app } = team;
  const truly = (thread) => ({ thread, at: instant(app.clock.now() - 4 * HOUR) });
  app.clock.shift(4 * HOUR);
  await team.say(TEAMMATE, 'Heard at once.', truly('t1'));
  await app.pass(MINUTE);
  await app.stop();
  team.history.push(team.message(TEAMMATE, 'Missed.', truly('t2')));
  await app.start();
  await app.pass(MINUTE);

  expect(team.said().map(({ thread }) => thread)).toEqual(['t1']);
  expect(await team.cards()).toMatchObject([{ bot: { count: 1, messages: [{ text: 'Missed.' }] } }]);
});

test('a catch-up is told the threads that the bot has been woken in', async () => {
  const team = await teamWithBot();
  await team.say(TEAMMATE, 'A question.');
  await team.say(TEAMMATE, 'Chatter.', { thread: 't2', mentionsBot: false });
  await team.dm(OWNER, 'A question.');
  await team.app.pass(MINUTE);
  expect(await team.listener().host('chat.connected', { bot: 'helper', channels: [] })).toMatchObject([
    { channel: 'D1', threads: [] },
    { channel: 'C1', threads: ['t1'] },
  ]);
});

test('after seven unused days only a mention wakes it, and after thirty its messages are gone', async () => {
  const team = await teamWithBot();
  const { app } = team;
  const later = async (days) => {
    app.clock.jumpTo(new Date(app.clock.now() + days * DAY).toISOString());
    await app.pass(5 * MINUTE);
  };
  await app.api('bot.admit', { id: 'helper', channel: 'dev', level: 'all' });
  await later(7);
  await team.say(OWNER, 'Chatter.', { mentionsBot: false });
  expect([(await team.view()).state, team.turns.length]).toEqual(['hibernating', 0]);
  await team.say(OWNER, 'Hello.');
  await team.say(OWNER, 'Chatter.', { mentionsBot: false });
  expect([(await team.view()).state, team.turns.length]).toEqual(['listening', 2]);

  await later(29);
  expect(await app.api('bot.threads', { id: 'helper' })).toHaveLength(1);
  await later(2);
  expect(await app.api('bot.threads', { id: 'helper' })).toEqual([]);
});
