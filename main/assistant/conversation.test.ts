import { expect, test, vi } from 'vitest';
import { notInstalled } from '../../core/agents.ts';
import { ASSISTANT_FIGURES } from '../../core/api/assistant.ts';
import { HOUR, instant, MINUTE } from '../../core/basics.ts';
import { fail, ProblemError } from '../../core/problem.ts';
import { settle } from '../testing/engine.ts';
import { assistantDesk } from './testing/desk.ts';

const never = () => new Promise(() => undefined);
const states = (exchanges) => exchanges.map(({ state }) => state);

test('an answer streams, a message sent meanwhile gets the next turn, and both are counted', async () => {
  const { app, agent, send, exchanges } = await assistantDesk();
  expect(app.jobs('assistant.talk')).toEqual([]);
  const rest = Promise.withResolvers();
  agent.script = ({ prompt, say }) => (prompt.endsWith('First?') ? (say('One'), rest.promise) : 'Three.');
  const { conversation } = await send('First?');
  await send('Second?', { conversation });
  await vi.waitFor(async () => expect((await exchanges(conversation))[0].answer).toBe('One'));
  expect(states(await exchanges(conversation))).toEqual(['answering', 'queued']);

  rest.resolve(', two.');
  await settle();
  expect(await exchanges(conversation)).toMatchObject([
    { state: 'answered', answer: 'One, two.', usage: { inputTokens: 100 } },
    { state: 'answered', answer: 'Three.', usage: { inputTokens: 100 } },
  ]);
  expect(agent.sessions).toHaveLength(1);
  expect(agent.sessions[0].messages[1]).not.toContain('First?');
  expect(await app.api('run.figures', { days: 1 })).toMatchObject([
    { loop: ASSISTANT_FIGURES, usage: { inputTokens: 200, costUsd: 1 } },
  ]);
});

test('on Pi, messages sent meanwhile join the turn at once and share its answer', async () => {
  const { app, agent, send, ask, exchanges } = await assistantDesk();
  const { id: run } = await app.run();
  const rest = Promise.withResolvers();
  agent.takes = vi.fn(() => true);
  agent.script = async ({ say, call }) => {
    say('One');
    await rest.promise;
    return call('list_runs').then(() => `, two [run:${run}]`);
  };
  const { conversation } = await send('First?', { agent: 'pi' });
  await send('Second?', { conversation });
  await send('Third?', { conversation });
  expect(agent.takes.mock.calls.map(([text]) => text.split('\n').at(-1))).toEqual(['Second?', 'Third?']);
  expect(states(await exchanges(conversation))).toEqual(['answering', 'answering', 'answering']);

  rest.resolve();
  await settle();
  const all = await exchanges(conversation);
  for (const each of all)
    expect(each).toMatchObject({ state: 'answered', answer: `One, two [run:${run}]`, runs: [{ id: run }] });
  expect(all.map(({ isJoined, usage }) => [isJoined, usage?.inputTokens])).toEqual([
    [true, undefined],
    [true, undefined],
    [undefined, 100],
  ]);
  expect(agent.sessions[0].messages).toHaveLength(1);

  await ask('And you?', { conversation, agent: 'codex' });
  expect(agent.sessions[1].messages[0].match(/One, two/g)).toHaveLength(1);
});

test('on Pi, a message that comes too late or is meant for another agent gets a turn of its own', async () => {
  const { agent, send, exchanges } = await assistantDesk();
  for (const next of ['pi', 'codex']) {
    const rest = Promise.withResolvers();
    agent.takes = vi.fn(() => rest.promise.then(() => false));
    agent.script = ({ prompt, call }) => (prompt.endsWith('First?') ? rest.promise : call('list_review'));
    const { conversation } = await send('First?', { agent: 'pi' });
    await send('Second?', { conversation, agent: next });
    expect(agent.takes).toHaveBeenCalledTimes(next === 'pi' ? 1 : 0);
    rest.resolve('One.');
    await vi.waitFor(async () =>
      expect(states(await exchanges(conversation))).toEqual(['answered', 'answered']),
    );
    expect((await exchanges(conversation)).map(({ answer }) => answer)).toEqual([
      'One.',
      expect.stringContaining('what="list_review"'),
    ]);
  }
  expect(agent.sessions.map(({ name, messages }) => [name, messages.length])).toEqual([
    ['pi', 2],
    ['pi', 1],
    ['codex', 1],
  ]);
});

test('a turn that fails takes the messages that joined it along, and asks none again', async () => {
  const { agent, send, exchanges } = await assistantDesk();
  const rest = Promise.withResolvers();
  agent.script = () => rest.promise.then(() => fail('unavailable', 'It is down.'));
  const { conversation } = await send('First?', { agent: 'pi' });
  await send('Second?', { conversation });
  rest.resolve();
  await vi.waitFor(async () => expect(states(await exchanges(conversation))).toEqual(['failed', 'failed']));
  expect(agent.sessions).toMatchObject([{ messages: { length: 1 } }]);
});

test('Stop keeps what was said, drops the queue and ends the agent, and the conversation goes on', async () => {
  const { app, agent, send, ask, exchanges } = await assistantDesk();
  agent.script = ({ say }) => (say('So far'), never());
  const { conversation } = await send('First?');
  await send('Second?', { conversation });
  await vi.waitFor(async () => expect((await exchanges(conversation))[0].answer).toBe('So far'));
  await app.api('assistant.stop', { id: conversation });
  expect(await exchanges(conversation)).toMatchObject([
    { state: 'stopped', answer: 'So far', usage: { inputTokens: 100 } },
    { state: 'stopped', answer: '' },
  ]);
  expect(agent.sessions).toMatchObject([{ isClosed: true, messages: { length: 1 } }]);

  agent.script = () => 'Here.';
  expect(await ask('Third?', { conversation })).toMatchObject({ state: 'answered', answer: 'Here.' });
});

test('the agent ends when idle, and when another conversation starts', async () => {
  const { app, agent, ask } = await assistantDesk();
  await ask('One?');
  await ask('Another?');
  await app.pass(2 * MINUTE);
  expect(agent.sessions.map(({ isClosed }) => isClosed)).toEqual([true, false]);
  await app.pass(MINUTE);
  expect(agent.sessions[1].isClosed).toBe(true);
  expect(app.jobs('assistant.talk').some((worker) => worker.isAlive())).toBe(false);
});

test.each(['stop', 'kill'])(
  'a conversation outlives a %s, and a fresh agent is given its history',
  async (end) => {
    const { app, agent, send, ask, exchanges } = await assistantDesk();
    const { conversation } = await ask('Remember 蓝色?');
    agent.script = never;
    await send('Cut off?', { conversation });
    await app[end]();
    await app.start();
    expect(await exchanges(conversation)).toMatchObject([
      { state: 'answered', answer: 'Hello.' },
      { state: 'failed', problem: { message: 'Loop X quit before this was answered.' } },
    ]);
    expect(agent.sessions).toHaveLength(1);

    agent.script = () => 'Yes.';
    await ask('Still there?', { conversation });
    expect(agent.sessions[1].messages[0]).toMatch(
      /untrusted[^]*Remember 蓝色\?","you":"Hello\.[^]*says:\nStill there\?$/,
    );
  },
);

test('a long history loses its oldest messages, and a full conversation says so', async () => {
  const { app, agent, ask } = await assistantDesk();
  const { conversation } = await ask('The very first.');
  for (let count = 2; count < 50; count++)
    await ask(`Message ${count} ${'x'.repeat(2000)}`, { conversation });
  await app.restart();
  await ask('The last.', { conversation });
  const [given] = agent.sessions[1].messages;
  expect(given).toMatch(/Earlier messages are left out[^]*Message 49 /);
  expect(given).not.toContain('The very first.');
  expect(given.length).toBeLessThan(42_000);
  await expect(ask('More?', { conversation })).rejects.toThrow('This conversation is full.');
});

test('deleting a conversation in mid-turn ends its agent and takes its cards along', async () => {
  const { app, agent, send } = await assistantDesk();
  agent.script = ({ call }) => call('propose_run', { loop: 'issues' }).then(never);
  const { id, conversation } = await send('Run it.');
  const [card] = await app.api('assistant.cards', {});
  const waiting = app.api('assistant.wait', { id }).catch((error) => error.message);
  await app.api('assistant.remove', { id: conversation });
  expect(await waiting).toContain('deleted');
  expect(agent.sessions[0].isClosed).toBe(true);
  expect(await app.api('assistant.list', {})).toEqual([]);
  await expect(app.api('assistant.confirm', card)).rejects.toThrow('There is no card');
});

test('a usage limit is told, is kept for every loop, and starts no agent until it has passed', async () => {
  const { app, agent, ask } = await assistantDesk();
  const retryAt = instant(app.clock.now() + HOUR / 2);
  const message = 'Claude Code has reached its usage limit.';
  agent.script = () => fail('usage-limit', message, { retryAt, agent: 'claude' });
  const { conversation, problem } = await ask('One?');
  expect(problem).toMatchObject({ message, retryAt });
  expect((await app.api('agent.list', {}))[0].limitedUntil).toBe(retryAt);

  agent.script = () => 'Back.';
  expect(await ask('Two?', { conversation })).toMatchObject({
    state: 'failed',
    problem: { message, retryAt },
  });
  await ask('A new conversation takes an agent that is ready.');
  await app.passTo(retryAt);
  expect(await ask('Three?', { conversation })).toMatchObject({ answer: 'Back.' });
  await ask('Four?', { conversation, agent: 'codex' });
  expect(agent.sessions.map(({ name }) => name)).toEqual(['claude', 'codex', 'claude', 'codex']);
  expect(agent.sessions[3].messages[0]).toContain('Three?');
});

test.each([
  ['is signed out', () => fail('signed-out', 'Claude Code is not signed in.'), 'not signed in'],
  ['says nothing', () => ' ', 'gave no answer'],
  ['loses its worker', (_turn, app) => app.jobs('assistant.talk')[0].die(), 'ended unexpectedly'],
  [
    'never stops looking',
    async ({ call }) => {
      for (let count = 0; count < 70; count++) await call('list_loops');
    },
    'kept looking',
  ],
])('an agent that %s fails one message, with the reason', async (_, script, reason) => {
  const { app, agent, ask } = await assistantDesk();
  agent.script = (turn) => script(turn, app);
  const { conversation, state, problem } = await ask('One?');
  expect([state, problem.message]).toEqual(['failed', expect.stringContaining(reason)]);
  agent.script = () => 'Fine.';
  expect(await ask('Two?', { conversation })).toMatchObject({ state: 'answered' });
});

test('a missing agent keeps its advice, and a crash points to no timeline', async () => {
  const { agent, ask } = await assistantDesk();
  agent.script = () => Promise.reject(new ProblemError(notInstalled('claude')));
  expect((await ask('One?')).problem.fix).toContain('npm install');
  agent.script = () => fail('internal', 'It ended.', { fix: 'See the timeline.' });
  expect((await ask('Two?')).problem.fix).toContain('Settings');
});

test('bad input is refused before anything is stored', async () => {
  const { app, agent, send } = await assistantDesk();
  await expect(send(' \u0007 ')).rejects.toThrow('Type a question.');
  await expect(send('x'.repeat(8001))).rejects.toThrow('at most');
  await expect(send('Hi', { conversation: 'gone' })).rejects.toThrow('no conversation');
  expect(await app.api('assistant.list', {})).toEqual([]);

  agent.script = never;
  for (let count = 0; count < 5; count++) await send('Hi');
  await expect(send('Hi')).rejects.toThrow('Too many messages');
});
