import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { admit, nextTryAt } from './admission.ts';
import { AgentName } from './agents.ts';
import { HOUR, instant, MINUTE } from './basics.ts';
import { maybe, seeded, seldom } from './testing/seeded.ts';

const now = Date.parse('2027-01-04T10:00Z');
const edges = (...times) => fc.constantFrom(...times.flatMap((time) => [time - 1, time, time + 1]));
const around = fc.oneof(edges(now), fc.integer({ min: now - HOUR, max: now + HOUR }));
const agent = fc.constantFrom(...AgentName.options);
const problem = fc.record({
  kind: fc.constantFrom('unreachable', 'locked', 'usage-limit'),
  message: fc.constant('No route.'),
  host: maybe(fc.constant('code.example')),
});
const allowance = fc.record({
  limitedUntil: maybe(around.map(instant)),
  windows: fc.array(
    fc.record({
      window: fc.constant('weekly'),
      used: fc.oneof(fc.nat(110), edges(10, 70, 100)).map((used) => used / 100),
      resetsAt: around.map(instant),
    }),
    { maxLength: 2 },
  ),
});
const situations = fc
  .record({
    now: fc.constant(now),
    run: fc.record({
      byHand: fc.boolean(),
      isFreshSlot: fc.boolean(),
      resumes: fc.nat(4),
      retry: seldom(fc.record({ at: around, problem })),
    }),
    loop: fc.record({
      agent: agent,
      fallbackAgent: maybe(agent),
      dailyItems: maybe(fc.integer({ min: 1, max: 9 })),
      dailyTokens: maybe(fc.integer({ min: 1, max: 9 })),
    }),
    problem: seldom(problem),
    pause: seldom(fc.record({ until: maybe(fc.constant(now + HOUR)) })),
    busy: seldom(fc.constantFrom('loop', 'lane')),
    power: fc.record({
      asleep: seldom(fc.constant(true)).map(Boolean),
      wokeAt: maybe(
        fc.oneof(edges(now - MINUTE, now - 3 * MINUTE), fc.integer({ min: now - 9 * MINUTE, max: now })),
      ),
      online: fc.boolean(),
    }),
    allowances: fc.record(Object.fromEntries(AgentName.options.map((name) => [name, allowance])), {
      requiredKeys: [],
    }),
    punctual: seldom(fc.constant(true)),
    isRemoved: seldom(seldom(fc.constant(true))),
    reservePercent: fc.constantFrom(0, 30, 90),
    today: fc.record({ items: fc.nat(4), tokens: fc.nat(4), endsAt: fc.constant(now + 14 * HOUR) }),
  })
  .map(({ isRemoved, loop, ...rest }) => ({ ...rest, loop: isRemoved ? undefined : loop }));
const forAll = (check) => fc.assert(fc.property(situations, check), seeded(1500));

/** Whether the owner's rules let this agent be used now. */
function isFree({ now: time, run, allowances, reservePercent }, name) {
  const { limitedUntil, windows = [] } = allowances[name] ?? {};
  const isAhead = (at) => at > instant(time);
  const eatsReserve = ({ used, resetsAt }) =>
    isAhead(resetsAt) && Math.round(used * 100) + reservePercent >= 100;
  return !isAhead(limitedUntil) && (run.byHand || reservePercent === 0 || !windows.some(eatsReserve));
}

/** The manual's rules as a table, in their order. */
function expected(situation) {
  const { run, loop, pause, power, today } = situation;
  if (!loop) return 'skip';
  const awake = now - (power.wokeAt ?? -Infinity);
  const free = [loop.agent, loop.fallbackAgent].find((name) => name && isFree(situation, name));
  const rules = [
    ['skip', pause && run.isFreshSlot],
    ['pause', pause],
    ['ask', situation.problem || run.resumes > 3],
    ['sleep', power.asleep || awake < (power.online ? 1 : 3) * MINUTE],
    ['retry', run.retry?.at > now],
    ['cap', !run.byHand && (today.items >= loop.dailyItems || today.tokens >= loop.dailyTokens)],
    ['allowance', !free && !situation.punctual],
    ['turn', situation.busy],
  ];
  return rules.find(([, holds]) => holds)?.[0] ?? free ?? loop.agent;
}

test('a run starts exactly when nothing forbids it, and otherwise gives the first reason', async () => {
  const seen = new Set();
  await forAll((situation) => {
    const { answer, cause, agent: chosen } = admit(situation);
    const said = chosen ?? cause ?? answer;
    seen.add(said);
    expect(said.replace(/limit|reserve/, 'allowance')).toBe(expected(situation));
  });
  const others = ['skip', 'ask', 'pause', 'sleep', 'retry', 'cap', 'limit', 'reserve', 'turn'];
  expect(seen).toEqual(new Set([...AgentName.options, ...others]));
});

test('a wait for the clock comes to an end, and ends no later than the run could start', async () => {
  await forAll((situation) => {
    const at = (time) => {
      const today =
        time < situation.today.endsAt ? situation.today : { items: 0, tokens: 0, endsAt: Infinity };
      return admit({ ...situation, pause: undefined, now: time, today });
    };
    for (let verdict = at(now), waits = 0; verdict.until !== undefined; verdict = at(verdict.until)) {
      expect(at(verdict.until - 1).answer === 'run' && verdict.reason).toBeOneOf([
        false,
        'Waiting for the network.',
      ]);
      expect(++waits).toBeLessThan(20);
    }
  });
});

test('every wait has a sentence, and ends in the future or with an event', async () => {
  await forAll((situation) => {
    const verdict = admit(situation);
    if (verdict.answer !== 'wait') return;
    expect(verdict.reason).toMatch(/^[A-Z].*\.$/);
    if (verdict.until === undefined) expect(['pause', 'sleep', 'turn']).toContain(verdict.cause);
    else expect(verdict.until).toBeGreaterThan(now);
  });
});

test('the reserve and the caps make no difference to a run by hand', async () => {
  await forAll((situation) => {
    const byHand = { ...situation, run: { ...situation.run, byHand: true } };
    expect(admit(byHand)).toEqual(
      admit({ ...byHand, reservePercent: 0, today: { ...byHand.today, items: 0, tokens: 0 } }),
    );
  });
});

test('back-off doubles up to a quarter of an hour, and a named time wins', () => {
  const down = { kind: 'unavailable', message: 'Down.' };
  expect([1, 2, 3, 6, 2000].map((tries) => (nextTryAt(down, tries, now) - now) / 1000)).toEqual([
    30, 60, 120, 900, 900,
  ]);
  expect(nextTryAt({ ...down, retryAt: instant(now + HOUR) }, 1, now)).toBe(now + HOUR);
  expect(nextTryAt({ ...down, retryAt: instant(now - HOUR) }, 1, now)).toBeGreaterThan(now);
});
