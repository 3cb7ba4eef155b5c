import { expect, test } from 'vitest';
import { addTodos } from './course.ts';
import { decide } from './decide.ts';
import { answerGate } from './gates.ts';
import { lease } from './leases.ts';
import { settle } from './settle.ts';
import { at, draft, goalWith, START } from './testing/goal.ts';

const waitingFor = (change) =>
  addTodos(goalWith({ runner: 'work' }), [draft('a', { waitsFor: { kind: 'merge', change } })], START);
const answered = (goal, gate, choice) => answerGate(goal, gate, { choice, note: '' }, START);
const decision = (goal) => decide(goal, at(START), 'owner');

function looked(before, merge) {
  const { goal, lease: held } = lease(before, { step: 'look', todo: 'a' }, { run: 'r' }, START);
  return settle(goal, held, { did: 'look', isMet: false, merge }, at(START)).goal;
}

test('someone else’s merge request is waited for until it is closed, and then the owner is asked', () => {
  const waiting = looked(looked(waitingFor('api'), 'unopened'), undefined);
  expect(decision(waiting)).toMatchObject({ answer: 'wait', waitsFor: 'merge' });
  const asking = looked(waiting, 'never');
  expect(decision(asking)).toMatchObject({ answer: 'ask' });
  expect(decision(answered(asking, 'g1', '1')).steps).toEqual([{ step: 'work', todo: 'a' }]);
});

test('a todo that waits for the goal’s own merge request asks once to open it', () => {
  const asking = looked(waitingFor(''), 'unopened');
  expect(asking.gates).toMatchObject([{ state: 'open', scope: { effect: 'change.open' }, todos: ['a'] }]);
  expect(decision(looked(answered(asking, 'g1', 'once'), 'unopened'))).toMatchObject({ waitsFor: 'merge' });
  expect(looked(answered(asking, 'g1', 'deny'), 'unopened').gates[1]).toMatchObject({
    kind: 'question',
    state: 'open',
  });
});
