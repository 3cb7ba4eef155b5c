import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { instant, MINUTE } from '../basics.ts';
import { seeded } from '../testing/seeded.ts';
import { addTodos, lapse, redirect, replan, tendGates } from './course.ts';
import { decide, nextChange } from './decide.ts';
import { answerGate, raiseGate } from './gates.ts';
import { Goal } from './goal.ts';
import { termsOf } from './judge.ts';
import { handIn, heldLease, lease, renew } from './leases.ts';
import { Notes } from './proposals.ts';
import { settle } from './settle.ts';
import { at, draft, goalWith, START, worked } from './testing/goal.ts';

const TERM = 30 * MINUTE;
const pick = (list, index) => list[index % list.length];
const move = (name, more = {}) => fc.record({ name: fc.constant(name), index: fc.nat(20), ...more });

test('leases: one holder a todo, rising fences, and nothing taken late or twice', async () => {
  const moves = fc.oneof(
    { weight: 3, arbitrary: move('claim') },
    { weight: 3, arbitrary: move('report', { passes: fc.boolean() }) },
    move('renew'),
    move('pass', { minutes: fc.constantFrom(1, 10, 29, 30, 31) }),
    move('verify and die'),
    { weight: 2, arbitrary: move('verify') },
  );
  const seen = new Set();
  await fc.assert(
    fc.property(fc.array(moves, { minLength: 10, maxLength: 80 }), (script) => {
      const ids = ['a', 'b', 'c', 'd'];
      let now = START;
      let goal = addTodos(
        goalWith({ native: true, parallel: 4, maxTurns: 500 }),
        ids.map((id) => draft(id)),
        now,
      );
      // The model: every lease ever given, and how it stands.
      const given = [];
      const done = [];
      const standing = ({ state, until }) => (state === 'held' && until <= now ? 'over' : state);
      const inState = (...states) => given.filter((one) => states.includes(standing(one)));

      for (const step of script) {
        const own = pick(given, given.length - 1 - (step.index % 4) + given.length * 4);
        if (step.name === 'pass') now += step.minutes * MINUTE;
        if (step.name === 'claim') {
          const todo = pick(ids, step.index);
          const claim = () => lease(goal, { step: 'work', todo }, { client: 'c' }, now);
          if (done.includes(todo) || inState('held', 'handed').some((one) => one.todo === todo)) {
            expect(claim).toThrow('is not free');
          } else {
            const result = claim();
            expect(result.lease.fence).toBe(given.length + 1);
            given.push({ todo, fence: result.lease.fence, until: now + TERM, state: 'held' });
            goal = result.goal;
          }
        }
        if ((step.name === 'report' || step.name === 'renew') && own) {
          const quote = () => heldLease(goal, own.fence, undefined, now);
          seen.add(`${step.name} ${standing(own)}`);
          if (standing(own) !== 'held') {
            expect(quote).toThrow('nothing is taken');
          } else if (step.name === 'renew') {
            goal = renew(goal, quote(), now);
            own.until = now + TERM;
          } else {
            goal = handIn(goal, quote(), { notes: Notes.parse({}), holds: [] }, at(now));
            Object.assign(own, { state: 'handed', passes: step.passes });
          }
        }
        const handed = step.name.startsWith('verify') && pick(inState('handed'), step.index);
        if (handed) {
          goal = lease(goal, { step: 'work', todo: handed.todo }, { run: 'r' }, now).goal;
          expect(() => heldLease(goal, handed.fence, 'another run', now)).toThrow('nothing is taken');
          const held = heldLease(goal, handed.fence, 'r', now);
          seen.add(step.name);
          if (step.name === 'verify') {
            goal = settle(goal, held, worked(termsOf(goal, held), handed.fence, handed), at(now)).goal;
            handed.state = 'settled';
            if (handed.passes) done.push(handed.todo);
          }
        }

        goal = lapse(goal, at(now), () => false).goal;
        expect(goal.leases.map(({ fence }) => fence)).toEqual(
          inState('held', 'handed').map(({ fence }) => fence),
        );
        expect(goal.spent.turns).toBe(inState('over', 'settled').length);
        expect(goal.todos.filter(({ state }) => state === 'done').map(({ id }) => id)).toEqual(
          ids.filter((id) => done.includes(id)),
        );
      }
    }),
    seeded(300),
  );
  expect([...seen]).toEqual(
    expect.arrayContaining([
      'report over',
      'report handed',
      'report settled',
      'renew over',
      'verify and die',
    ]),
  );
});

/** The rules, said again with none of the product's code. */
function expected(model, now) {
  const { todos, held, turns, mostTurns, parallel } = model;
  if (model.done) return { answer: 'done' };
  if (model.paused) return { answer: 'wait' };
  if (model.stalls >= 3) return { answer: 'stuck' };
  const isFree = (id) => !held.has(id) && !model.gated.has(id);
  const open = todos.filter(({ state }) => state === 'open');
  const objectiveIsReady = open.length === 0 && isFree('objective');
  if (objectiveIsReady && model.untested && !model.needsPlan)
    return { answer: 'run', steps: ['accept objective'] };
  if (turns >= mostTurns) return { answer: held.size > 0 ? 'wait' : 'over-budget' };

  const ready = open
    .filter(
      ({ id, after, at: time }) =>
        isFree(id) && time <= now && !open.some((other) => after.includes(other.id)),
    )
    .toSorted((a, b) => a.priority - b.priority)
    .map(({ id }) => `work ${id}`);
  const work = objectiveIsReady ? ['work objective'] : ready;
  const plan = held.size === 0 && isFree('objective') ? ['plan objective'] : [];
  const room = Math.max(0, Math.min(parallel, mostTurns - turns) - held.size);
  const steps = (model.needsPlan ? plan : work).slice(0, room);
  if (steps.length > 0) return model.restsUntil > now ? { answer: 'wait' } : { answer: 'run', steps };
  const asks = model.needsPlan ? model.gated.has('objective') : model.gated.size > 0;
  return { answer: held.size === 0 && asks ? 'ask' : 'wait' };
}

test('the decision agrees with a plain model of the rules, whatever happens in whatever order', async () => {
  const Draft = fc.record({
    priority: fc.integer({ min: 1, max: 5 }),
    follows: fc.boolean(),
    minutes: fc.constantFrom(0, 0, 90),
  });
  const moves = fc.oneof(
    { weight: 6, arbitrary: move('start', { plan: fc.array(Draft, { maxLength: 4 }) }) },
    { weight: 6, arbitrary: move('finish', { passes: fc.boolean() }) },
    { weight: 5, arbitrary: move('pass', { minutes: fc.constantFrom(1, 5, 100) }) },
    { weight: 2, arbitrary: move('answer') },
    move('ask'),
    move('redirect'),
    move('pause'),
  );
  const limits = fc.record({ parallel: fc.integer({ min: 1, max: 3 }), maxTurns: fc.constantFrom(4, 40) });
  const answers = new Set();
  await fc.assert(
    fc.property(
      limits,
      fc.array(moves, { minLength: 40, maxLength: 150 }),
      ({ parallel, maxTurns }, script) => {
        let now = START;
        let goal = goalWith({ parallel, maxTurns });
        const model = {
          parallel,
          mostTurns: maxTurns,
          turns: 0,
          stalls: 0,
          needsPlan: true,
          restsUntil: now + MINUTE,
        };
        Object.assign(model, { todos: [], held: new Set(), gated: new Set() });

        function finish(held, result, passes) {
          goal = settle(goal, held, result, at(now)).goal;
          model.held.delete(held.todo);
          if (held.step !== 'accept')
            Object.assign(model, { turns: model.turns + 1, restsUntil: now + MINUTE });
          if (held.step === 'plan') return;
          if (passes) {
            Object.assign(model, { untested: true, hasHead: true, done: held.todo === 'objective' });
            if (model.stalls < 3) model.stalls = 0;
            model.gated.delete(held.todo);
            for (const todo of model.todos) if (todo.id === held.todo) todo.state = 'done';
          } else if (held.step === 'accept') model.untested = false;
          else if (++model.stalls === 2) model.needsPlan = true;
        }

        function start({ step, todo }, { plan }) {
          const given = lease(goal, { step, todo }, { run: 'r' }, now);
          goal = given.goal;
          model.held.add(todo);
          if (step !== 'plan') return;
          const name = (index) => `t${given.lease.fence}-${index}`;
          const todos = plan.map(({ priority, follows, minutes }, index) => ({
            id: name(index),
            priority,
            after: follows && index > 0 ? [name(index - 1)] : [],
            at: now + minutes * MINUTE,
            state: 'open',
          }));
          const drafts = todos.map((one) =>
            draft(one.id, { ...one, waitsFor: { kind: 'time', at: instant(one.at) } }),
          );
          finish(given.lease, { did: 'plan', notes: Notes.parse({ todos: drafts }), why: '' });
          const open = model.todos.filter(({ state }) => state === 'open');
          const onlyWaits = ({ at: time, after }) => time > now && !open.some(({ id }) => after.includes(id));
          const stays = (one) => model.gated.has(one.id) || (model.stalls >= 2 && onlyWaits(one));
          model.todos = [...open.filter(stays), ...todos];
          model.needsPlan = false;
        }

        for (const [count, step] of script.entries()) {
          if (model.done) break;
          const decision = decide(goal, at(now), 'schedule');
          const held = pick(goal.leases, step.index);
          const gate = pick(
            goal.gates.filter(({ state }) => state === 'open'),
            step.index,
          );
          const todo = pick(
            model.todos.filter(({ state }) => state === 'open'),
            step.index,
          );
          if (step.name === 'start') for (const one of decision.steps) start(one, step);
          if (step.name === 'finish' && held)
            finish(held, worked(termsOf(goal, held), count, step), step.passes);
          if (step.name === 'pass') {
            const later = now + step.minutes * MINUTE;
            if (later < nextChange(goal, at(now)))
              expect(decide(goal, at(later), 'schedule')).toEqual(decision);
            now = later;
          }
          if (step.name === 'ask' && todo) {
            goal = raiseGate(
              goal,
              { question: `Q${count}`, options: ['Yes'], askedBy: 'agent', todos: [todo.id] },
              now,
            ).goal;
            model.gated.add(todo.id);
          }
          if (step.name === 'answer' && gate) {
            goal = answerGate(goal, gate.id, { choice: gate.options[0].value, note: '' }, now);
            if (gate.kind === 'stuck') Object.assign(model, { stalls: 0, untested: model.hasHead });
            if (gate.scope) model.mostTurns += maxTurns / 2;
            const [id] = gate.todos;
            if (!goal.gates.some(({ state, todos }) => state === 'open' && todos.includes(id)))
              model.gated.delete(id);
          }
          if (step.name === 'redirect' && step.index < 5) {
            goal = redirect(goal, 'Another way');
            Object.assign(model, { stalls: 0, needsPlan: true, untested: model.hasHead });
          }
          if (step.name === 'pause') {
            model.paused = step.index < 5;
            goal = { ...goal, phase: model.paused ? 'paused' : 'active' };
          }

          goal = Goal.parse(tendGates(lapse(goal, at(now), () => true).goal, at(now)));
          const { answer, steps, reason } = decide(goal, at(now), 'schedule');
          expect({ answer, steps: steps.map((one) => `${one.step} ${one.todo}`) }).toEqual({
            steps: [],
            ...expected(model, now),
          });
          expect(reason).not.toBe('');
          expect(goal.spent.turns).toBeLessThanOrEqual(model.mostTurns);
          answers.add(answer);
        }
      },
    ),
    seeded(200),
  );
  expect(answers).toEqual(new Set(['ask', 'done', 'over-budget', 'run', 'stuck', 'wait']));
});

test('a plan whose todos cannot all be reached is refused whole', () => {
  const planOf =
    (...todos) =>
    () =>
      replan(goalWith(), todos, START);
  expect(planOf(draft('a', { after: ['b'] }), draft('b', { after: ['a'] }))).toThrow(
    'wait for each other: a, b',
  );
  expect(planOf(draft('a', { after: ['objective'] }))).toThrow('No todo can come after');
  expect(planOf(draft('a'), draft('a'))).toThrow('Two todos');
  const renamed = planOf(draft('objective', { check: 'true' }))();
  expect(renamed.todos.map(({ id, check }) => [id, check])).toEqual([
    ['objective', ''],
    ['objective-2', 'true'],
  ]);
});
