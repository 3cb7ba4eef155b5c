import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { seeded } from '../../core/testing/seeded.ts';
import { layOut, sourcesOf } from './layout.ts';

const todo = (id, after = [], status = 'ready') => ({ id, after, status });
const many = (after = []) => Array.from({ length: 40 }, (_, index) => todo(`t${index}`, after));
const withObjective = (todos) => [
  ...todos,
  todo(
    'objective',
    todos.map(({ id }) => id),
  ),
];

/** Everything that can be reached from a todo by going back along `before`. */
function reach(id, before, found = new Set()) {
  for (const other of before(id)) if (!found.has(other)) reach(other, before, found.add(other));
  return found;
}

test('forty todos stay narrow, side by side, fanned out or in a chain', () => {
  const chain = many().map(({ id }, index) => todo(id, index ? [`t${index - 1}`] : []));
  expect(layOut(withObjective([])).lanes).toBe(1);
  expect(layOut(withObjective(chain)).lanes).toBe(1);
  expect(layOut(withObjective(many())).lanes).toBe(2);
  expect(layOut(withObjective([todo('first'), ...many(['first'])])).lanes).toBe(3);
  const pairs = many().flatMap(({ id }) => [todo(id), todo(`${id}-next`, ['first', id])]);
  expect(layOut(withObjective([todo('first'), ...pairs])).lanes).toBe(3);
});

test('a dropped todo has no row and no rail', () => {
  const { rows } = layOut([todo('b', ['a']), todo('a', [], 'dropped')]);
  expect(rows).toMatchObject([{ todo: { id: 'b' }, arriving: [], below: [] }]);
});

test('the rails say exactly what waits for what, and none runs through a todo or another rail', () => {
  const plans = fc
    .array(fc.array(fc.nat(), { maxLength: 4 }), { minLength: 1, maxLength: 40, size: 'max' })
    .map((picks) => picks.map((some, at) => todo(`t${at}`, at ? some.map((n) => `t${n % at}`) : [])))
    .chain((todos) => fc.shuffledSubarray(todos, { minLength: todos.length }));

  void fc.assert(
    fc.property(plans, (todos) => {
      const { rows } = layOut(todos);
      const drawn = (id) => sourcesOf(rows.find((row) => row.todo.id === id));
      const wanted = (id) => todos.find((one) => one.id === id).after;
      expect(rows).toHaveLength(todos.length);
      for (const { todo: own, lane, arriving, leaving, above, below } of rows) {
        expect(reach(own.id, drawn)).toEqual(reach(own.id, wanted));
        expect(arriving.every((rail) => above.includes(rail))).toBe(true);
        expect(leaving.every((rail) => below.includes(rail))).toBe(true);
        expect(new Set(below.map((rail) => rail.lane)).size).toBe(below.length);
        expect(above.filter((rail) => below.includes(rail) && rail.lane === lane)).toEqual([]);
      }
      expect(rows.at(-1).below).toEqual([]);
    }),
    seeded(50),
  );
});
