import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { ProblemError } from '../../core/problem.ts';
import { seeded } from '../../core/testing/seeded.ts';
import { converse, LONGEST_MESSAGE } from './conversation.ts';

const TIMEOUT = { kind: 'timeout', message: 'Late.' };
const pause = () => new Promise(setImmediate);

/** A session with an agent that does only what the test tells it to, and a clock that stands still. */
function puppet({ steers = false, onEvent = (_event, _session) => {} } = {}) {
  const [events, turns, offers, seen, timers] = [[], [], [], [], new Set()];
  const lost = Promise.withResolvers();
  const counts = { overlaps: 0, interrupts: 0, closes: 0 };
  const partner = {
    lost: lost.promise,
    turn(text, say) {
      counts.overlaps += turns.length;
      seen.push(text);
      return new Promise((resolve, reject) => turns.push({ say, resolve, reject }));
    },
    steer: steers ? (text) => new Promise((resolve) => offers.push({ text, resolve })) : undefined,
    interrupt: () => counts.interrupts++,
    close: async () => counts.closes++,
  };
  const session = converse(partner, {
    turnTimeoutMs: 1,
    timeout: TIMEOUT,
    after(_, action) {
      timers.add(action);
      return () => timers.delete(action);
    },
    onEvent(event) {
      events.push(event);
      onEvent(event, session);
    },
  });
  const agent = {
    say: () => turns[0]?.say('word '),
    finish: () => turns.shift()?.resolve(),
    fail: () => turns.shift()?.reject(new ProblemError({ kind: 'unavailable', message: 'Down.' })),
    take() {
      const offer = offers.shift();
      if (offer) seen.push(offer.text);
      offer?.resolve(true);
    },
    decline: () => offers.shift()?.resolve(false),
    die: () => lost.resolve({ kind: 'internal', message: 'Gone.' }),
    timePasses() {
      const [first] = timers;
      timers.delete(first);
      first?.();
    },
  };
  return { session, agent, events, seen, timers, counts };
}

const step = fc.oneof(
  {
    weight: 30,
    arbitrary: fc.constantFrom('send', 'send', 'say', 'finish', 'finish', 'take', 'decline', 'fail'),
  },
  { weight: 6, arbitrary: fc.constantFrom('interrupt', 'timePasses') },
  { weight: 1, arbitrary: fc.constantFrom('die', 'stop') },
);

test('every message settles exactly once, whatever the order of events', async () => {
  const steps = fc.array(fc.tuple(step, fc.boolean()), { maxLength: 50, size: 'max' });
  const reaction = fc.constantFrom('nothing', 'send', 'interrupt', 'stop', 'throw');
  await fc.assert(
    fc.asyncProperty(steps, fc.boolean(), reaction, async (script, steers, reacts) => {
      const sent = new Map();
      let count = 0;
      const act = {
        nothing() {},
        send() {
          const id = String(count++);
          const isOpen = session.snapshot().state !== 'ended';
          const settled = session.send({ id, text: id });
          if (isOpen) sent.set(id, settled);
        },
        interrupt: () => void session.interrupt(),
        stop: () => void session.stop(),
        throw() {
          throw new Error('The listener broke.');
        },
      };
      // The caller may also act from inside an event.
      const onEvent = ({ message }) => message === '2' && act[reacts]();
      const { session, agent, events, seen, timers, counts } = puppet({ steers, onEvent });
      for (const [name, thenPause] of script) {
        ({ ...act, ...agent })[name]();
        if (thenPause) await pause();
      }
      await session.stop();
      for (const late of ['say', 'take', 'finish', 'die']) agent[late]();
      await pause();

      const settled = events.filter(({ type }) => type === 'settled');
      expect(settled).toHaveLength(sent.size);
      for (const [id, promise] of sent) {
        const settlement = await promise;
        expect(settled.filter(({ message }) => message === id)).toEqual([
          { type: 'settled', message: id, settlement },
        ]);
        if (settlement.status === 'answered') expect(seen).toContain(id);
      }
      expect(new Set(seen).size).toBe(seen.length);
      expect(seen.map(Number)).toEqual(seen.map(Number).toSorted((a, b) => a - b));
      expect(events.findIndex(({ type }) => type === 'ended')).toBe(events.length - 1);
      expect([counts.overlaps, counts.closes, timers.size]).toEqual([0, 1, 0]);
      expect(session.snapshot()).toEqual({ state: 'ended', unsettled: [], text: '' });
    }),
    seeded(1500),
  );
});

test('a message that comes too late to steer gets the next turn', async () => {
  const { session, agent, seen } = puppet({ steers: true });
  const settled = ['a', 'b', 'c'].map((id) => session.send({ id, text: id }));
  for (const move of ['say', 'take', 'finish', 'decline', 'finish']) {
    agent[move]();
    await pause();
  }
  expect((await Promise.all(settled)).map(({ text }) => text)).toEqual(['word ', 'word ', '']);
  expect(seen).toEqual(['a', 'b', 'c']);
});

test('a turn that runs out of time fails, and an agent that will not yield is stopped', async () => {
  const { session, agent, events, counts } = puppet();
  const late = ['a', 'b'].map((id) => session.send({ id, text: id }));
  agent.timePasses();
  agent.finish();
  expect(await late[0]).toEqual({ status: 'failed', problem: TIMEOUT });
  expect([counts.interrupts, session.snapshot().state]).toEqual([1, 'working']);

  const interrupted = session.interrupt();
  agent.timePasses();
  agent.timePasses();
  await interrupted;
  expect(await late[1]).toEqual({ status: 'interrupted' });
  expect(events.at(-1)).toEqual({ type: 'ended', problem: TIMEOUT });
});

test('an empty, huge or repeated message never reaches the agent', async () => {
  const { session, seen } = puppet();
  for (const text of [' ', 'x'.repeat(LONGEST_MESSAGE + 1)])
    expect(await session.send({ id: 'bad', text })).toMatchObject({ problem: { kind: 'invalid' } });
  expect(session.send({ id: 'a', text: 'a' })).toBe(session.send({ id: 'a', text: 'again' }));
  await session.stop();
  expect(await session.send({ id: 'b', text: 'b' })).toMatchObject({ problem: { kind: 'stopped' } });
  expect(seen).toEqual(['a']);
});
