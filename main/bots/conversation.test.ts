import { expect, test } from 'vitest';
import { DAY, HOUR, MINUTE, SECOND } from '../../core/basics.ts';
import { fail } from '../../core/problem.ts';
import { settle, TOKEN } from '../testing/engine.ts';
import { answers, OWNER, TEAMMATE, teamWithBot } from './testing/team.ts';

const THREAD = { id: 'helper', channel: 'C1', thread: 't1' };

test('C12: an event that is delivered three times gets one answer, and another bot’s mention gets none', async () => {
  const team = await teamWithBot();
  const message = await team.say(TEAMMATE, 'What is new?');
  await team.hear({ type: 'message', message });
  await team.app.restart();
  await team.hear({ type: 'message', message });
  await team.say({ id: 'B2', name: 'other', kind: 'bot' }, '@helper and you?');
  await team.app.pass(MINUTE);

  expect(team.said()).toEqual([expect.objectContaining({ thread: 't1', body: 'An answer.' })]);
  expect(team.turns.map(({ messages }) => messages)).toEqual([[message.id]]);
  expect((await team.app.api('bot.thread', THREAD)).map(({ verdict, isRead }) => [verdict, isRead])).toEqual([
    ['It was spoken to.', true],
    ['A bot never wakes another.', false],
  ]);
  expect(await team.app.runs('helper')).toMatchObject([
    { status: 'done', trigger: 'chat', outcomes: { answered: 1 } },
  ]);
});

test('a send is refused while the thread has unread messages, and one turn then answers both', async () => {
  const team = await teamWithBot();
  const refusals = [];
  team.agent = async (host) => {
    const send = () =>
      host('chat.send', { text: 'Stale.', remindAfterMinutes: 0 }).catch((error) =>
        refusals.push(error.message),
      );
    await send();
    await host('chat.read', {});
    await team.say(OWNER, 'One more thing.');
    await send();
    await answers(host);
  };
  await team.say(TEAMMATE, 'A question.');
  await team.app.pass(MINUTE);
  expect(refusals).toEqual([expect.stringContaining('unread'), expect.stringContaining('unread')]);
  expect(team.said().map(({ body }) => body)).toEqual(['An answer.']);
  expect(team.turns).toHaveLength(1);
});

test('a message that is pulled after the last word gets a turn of its own', async () => {
  const team = await teamWithBot();
  team.agent = async (host) => {
    team.agent = (next) => answers(next);
    await answers(host);
    await team.say(TEAMMATE, 'And this?');
    await host('chat.read', {});
  };
  await team.say(TEAMMATE, 'A question.');
  await team.app.pass(MINUTE);
  expect(team.said()).toHaveLength(2);
});

test.each(['before', 'after'])(
  'a kill %s the send leaves the message unread, and it is answered once',
  async (when) => {
    const team = await teamWithBot();
    team.agent = async (host) => {
      await (when === 'before' ? host('chat.read', {}) : answers(host));
      await new Promise(() => undefined);
    };
    await team.say(TEAMMATE, 'A question.');
    expect(await team.app.api('bot.thread', THREAD)).toMatchObject([{ isRead: false }]);
    await team.app.kill();
    team.agent = (host) => answers(host, { text: 'In other words.' });
    await team.app.start();
    await team.app.pass(MINUTE);
    const words = when === 'before' ? 'In other words.' : 'An answer.';
    expect(team.said().map(({ body }) => body)).toEqual([words]);
    const [run] = await team.app.runs('helper');
    expect((await team.app.api('run.show', run)).items).toMatchObject([{ summary: words }]);
    expect(await team.app.api('bot.thread', THREAD)).toMatchObject([{ isRead: true }]);
    expect(await team.cards()).toEqual([]);
  },
);

test.each([
  ['review.approve', ['An answer.']],
  ['review.reject', []],
])('a resumed turn does not ask again for a reply that has had %s', async (decision, said) => {
  const team = await teamWithBot({ writes: 'ask', settings: { sendsReview: false } });
  team.agent = (host) => answers(host).then(() => new Promise(() => undefined));
  await team.say(TEAMMATE, 'A question.');
  await team.app.api(decision, (await team.cards())[0]);
  await team.app.kill();
  team.agent = (host) => answers(host, { text: 'In other words.' });
  await team.app.start();
  await team.app.pass(MINUTE);
  expect(team.turns).toHaveLength(2);
  expect(await team.cards()).toEqual([]);
  expect(team.said().map(({ body }) => body)).toEqual(said);
});

test.each([
  ['repeats itself', (host) => answers(host)],
  ['says nothing', (host) => host('chat.read', {})],
])(
  'a follow-up is answered when a turn that was killed after its send resumes and %s',
  async (_, resumed) => {
    const team = await teamWithBot();
    team.agent = (host) => answers(host).then(() => new Promise(() => undefined));
    await team.say(TEAMMATE, 'A question.');
    await team.app.kill();
    team.agent = async (host) => {
      team.agent = (next) => answers(next, { text: 'And to that.' });
      await team.say(TEAMMATE, 'A follow-up.');
      await resumed(host);
    };
    await team.app.start();
    await team.app.pass(MINUTE);
    expect(team.said().map(({ body }) => body)).toEqual(['An answer.', 'And to that.']);
  },
);

test('what a failed turn had pulled is still unread for the next', async () => {
  const team = await teamWithBot();
  team.agent = (host) => host('chat.read', {}).then(() => fail('bad-answer', 'The CLI broke.'));
  await team.say(TEAMMATE, 'A question.');
  await team.app.pass(MINUTE);
  expect(await team.app.api('bot.thread', THREAD)).toMatchObject([{ isRead: false }]);
  team.agent = (host) => answers(host);
  await team.say(TEAMMATE, 'Hello?');
  await team.app.pass(MINUTE);
  expect(await team.app.api('bot.thread', THREAD)).toMatchObject([{ isRead: true }, { isRead: true }]);
  expect(team.turns).toHaveLength(2);
});

test('a long reply is attached, a secret is not sent, and a mark stays in its thread', async () => {
  const team = await teamWithBot();
  const elsewhere = await team.say(TEAMMATE, 'Chatter.', { thread: 't2', mentionsBot: false });
  const results = [];
  team.agent = async (host, { messages: [message] }) => {
    const attempt = (call) => call.catch((error) => error.message).then((result) => results.push(result));
    await attempt(host('chat.mark', { message: elsewhere.id, state: 'done', note: 'Fixed.' }));
    await attempt(host('chat.mark', { message, state: 'working', note: ' ' }));
    await attempt(host('chat.mark', { message, state: 'working', note: 'Looking.' }));
    await attempt(answers(host, { text: `It is ${TOKEN}` }));
    await attempt(answers(host, { remindAfterMinutes: 1441 }));
    await attempt(answers(host, { text: 'word '.repeat(300), summary: 'In short.' }));
  };
  await team.say(TEAMMATE, 'A question.');
  await team.app.pass(SECOND);
  expect(results).toEqual([
    expect.stringContaining('No message'),
    expect.stringContaining('note'),
    'Done.',
    expect.stringContaining('secret'),
    expect.stringContaining('1440'),
    'Done.',
  ]);
  expect(team.said()).toMatchObject([
    { body: 'In short.', attachment: { text: 'word '.repeat(300).trim() } },
  ]);
  expect(team.said('C1', 'chat.mark')).toMatchObject([{ state: 'working', body: 'Looking.' }]);
});

test('after a restart the agent can read the whole of its own long reply', async () => {
  const team = await teamWithBot();
  const { jobs } = team.app.world;
  const perform = jobs['effects.perform'];
  const outcome = { result: { reference: 'own' } };
  jobs['effects.perform'] = (job, { host }) =>
    perform(job, {
      host: (name, input) => host(name, name === 'effect.settle' ? { ...input, outcome } : input),
    });
  const text = 'step '.repeat(300).trim();
  team.agent = (host) => answers(host, { text, summary: 'In short.' });
  await team.say(TEAMMATE, 'How?');
  await team.say({ id: 'B1', name: 'helper', kind: 'self' }, 'In short.', { id: 'own' });
  await team.app.pass(MINUTE);
  await team.app.restart();
  let read = [];
  team.agent = async (host) => (read = await host('chat.read', {}));
  await team.say(TEAMMATE, 'Why the third step?');
  await team.app.pass(MINUTE);
  expect(read.map((message) => message.text)).toEqual(['How?', text, 'Why the third step?']);
});

test('a reminder outlives a restart, and an agent cannot keep itself awake', async () => {
  const team = await teamWithBot();
  team.agent = (host) => answers(host, { remindAfterMinutes: 60 });
  await team.say(OWNER, 'Chase this.');
  await team.app.restart();
  await team.app.pass(59 * MINUTE);
  expect(team.turns).toHaveLength(1);
  await team.app.pass(10 * HOUR);
  expect(team.turns.map(({ cause }) => cause)).toEqual(['message', 'reminder', 'reminder', 'reminder']);
});

test('a person’s reply cancels the reminder and needs no mention, and a bot’s does neither', async () => {
  const team = await teamWithBot();
  team.agent = (host) => answers(host, { remindAfterMinutes: team.turns.length === 1 ? 60 : 0 });
  await team.say(TEAMMATE, 'It is broken.');
  await team.say({ id: 'B2', name: 'other', kind: 'bot' }, 'Beep.', { mentionsBot: false });
  expect(await team.app.api('bot.threads', { id: 'helper' })).toContainEqual(
    expect.objectContaining({ thread: 't1', remindAt: expect.any(String) }),
  );
  await team.say(TEAMMATE, 'On main.', { mentionsBot: false });
  await team.app.pass(2 * HOUR);
  await team.say(TEAMMATE, 'Thanks.', { mentionsBot: false });
  expect(team.turns.map(({ cause }) => cause)).toEqual(['message', 'message']);
});

test('silence and failure reach the owner and never the channel, and neither is tried again', async () => {
  const team = await teamWithBot();
  team.agent = (host) => host('chat.read', {});
  await team.say(TEAMMATE, 'First.');
  await team.app.pass(SECOND);
  team.agent = async () => fail('bad-answer', 'The CLI broke.');
  await team.say(TEAMMATE, 'Second.', { thread: 't2' });
  await team.app.pass(SECOND);
  team.app.world.jobs['bot.answer'] = () => fail('signed-out', 'Not signed in.');
  await team.say(TEAMMATE, 'Third.', { thread: 't3' });
  await team.app.pass(HOUR);

  expect(team.said()).toEqual([]);
  expect((await team.app.runs('helper')).map(({ status }) => status)).toEqual(['done', 'failed', 'failed']);
  const [card] = await team.cards();
  expect(card.bot.messages.map(({ text, why }) => `${text} ${why}`)).toEqual([
    'First. The agent ended its turn without speaking.',
    'Second. The CLI broke.',
    'Third. Could not look. Not signed in.',
  ]);
  const told = team.app.notices.filter(({ title }) => title === 'Chat bot did not answer');
  expect(told.map(({ body }) => body)).toEqual(card.bot.messages.map(({ why }) => why));
});

test('every silent turn is announced once, however many messages it left unanswered', async () => {
  const team = await teamWithBot();
  team.agent = async (host) => {
    if (team.turns.length === 2) await team.say(TEAMMATE, 'Are you there?');
    await host('chat.read', {});
  };
  for (const text of ['First.', 'Second.', 'Third.']) {
    await team.say(TEAMMATE, text);
    await team.app.pass(MINUTE);
  }
  expect((await team.cards())[0].bot.count).toBe(4);
  expect(await team.app.runs('helper')).toMatchObject(Array(3).fill({ outcomes: { unanswered: 1 } }));
  expect(team.app.notices.map(({ body }) => body)).toEqual(
    Array(3).fill('The agent ended its turn without speaking.'),
  );
});

test('a reply that came while the Mac was away cancels a reminder that came due meanwhile', async () => {
  const team = await teamWithBot({ settings: { recentMinutes: 5 } });
  team.agent = (host) => answers(host, { remindAfterMinutes: 60 });
  await team.say(TEAMMATE, 'It is broken.');
  await team.say(TEAMMATE, 'So is this.', { thread: 't2' });
  await team.app.pass(MINUTE);
  await team.app.api('pause', {});
  await team.app.pass(MINUTE);
  team.history.push(team.message(TEAMMATE, 'Never mind.', { mentionsBot: false }));
  await team.app.pass(2 * HOUR);
  await team.app.api('resume', {});
  await team.app.pass(MINUTE);
  expect(team.said().map(({ thread }) => thread)).toEqual(['t1', 't2', 't2']);
});

test('the owner sees each reminder and can cancel it', async () => {
  const team = await teamWithBot();
  team.agent = (host) => answers(host, { remindAfterMinutes: 60 });
  await team.say(TEAMMATE, 'It is broken.');
  expect((await team.view()).reminders).toMatchObject([{ thread: 't1', about: 'It is broken.' }]);
  await team.app.api('bot.cancelReminder', THREAD);
  await team.app.pass(2 * HOUR);
  expect(team.turns).toHaveLength(1);
  await expect(team.app.api('bot.cancelReminder', THREAD)).rejects.toThrow('no reminder');
});

test('one process serves a follow-up, gives way to another thread, and ends when idle', async () => {
  const team = await teamWithBot({ settings: { idleMinutes: 2 } });
  const alive = () => team.app.jobs('bot.answer').map((worker) => worker.isAlive());
  await team.say(TEAMMATE, 'First.');
  await team.app.pass(MINUTE);
  await team.say(OWNER, 'Second.');
  expect(alive()).toEqual([true]);
  await team.dm(OWNER, 'Third.');
  await team.app.pass(119 * SECOND);
  expect(alive()).toEqual([false, true]);
  await team.app.pass(2 * SECOND);
  expect(alive()).toEqual([false, false]);
  expect(team.turns).toHaveLength(3);
});

test('each teammate has their own hourly and daily budget, and hears once that it is spent', async () => {
  const team = await teamWithBot({ settings: { perHour: 2, perDay: 3 } });
  const ask = async (who, times) => {
    const before = team.turns.length;
    for (let count = 0; count < times; count++) await team.say(who, 'A question.');
    await team.app.pass(SECOND);
    return team.turns.length - before;
  };
  expect(await ask(TEAMMATE, 5)).toBe(2);
  expect(team.said('C1', 'chat.mark')).toMatchObject([{ state: 'blocked' }]);
  expect(await ask({ ...TEAMMATE, id: 'U3' }, 1)).toBe(1);
  expect(await ask(OWNER, 4)).toBe(4);
  await team.app.restart();
  await team.app.pass(HOUR);
  expect(await ask(TEAMMATE, 2)).toBe(1);
  await team.app.pass(DAY);
  expect(await ask(TEAMMATE, 1)).toBe(1);
});

test('a bot that asks first holds what others would read, and still answers its owner', async () => {
  const team = await teamWithBot({ writes: 'ask', settings: { sendsReview: false } });
  await team.say(TEAMMATE, 'A question.');
  await team.dm(OWNER, 'A question.');
  await team.app.pass(SECOND);
  expect([team.said().length, team.said('D1').length]).toEqual([0, 1]);
  const [card] = await team.cards();
  expect(card).toMatchObject({ kind: 'held', effects: [{ effect: { body: 'An answer.' } }] });
  await team.app.api('review.approve', card);
  await settle();
  expect(team.said()).toHaveLength(1);
});
