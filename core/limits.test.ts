import { expect, test, vi } from 'vitest';
import { z } from 'zod';
import { CALL_ROOM, DEEPEST, requireRoom } from './limits.ts';
import { Done, method, serve } from './protocol/rpc.ts';

const nested = (depth) => JSON.parse('['.repeat(depth) + ']'.repeat(depth));
const call = (input, schema = z.unknown()) =>
  serve({ take: method(schema, Done) }, { take() {} })('take', input);

test.each([
  ['characters', CALL_ROOM.characters, (count) => ['x'.repeat(count - 1), 'x'], /too much text/],
  ['characters in names', CALL_ROOM.characters, (count) => ({ ['x'.repeat(count)]: 0 }), /too much text/],
  ['values', CALL_ROOM.values, (count) => Array(count - 1).fill(0), /more than 50000 values/],
  ['levels', DEEPEST, nested, /more than 64 levels/],
])('a call may hold so many %s, and one more is refused with a fix', async (_, limit, make, cause) => {
  expect(await call(make(limit))).toEqual({ value: undefined });
  expect(await call(make(limit + 1))).toEqual({
    problem: { kind: 'invalid', message: expect.stringMatching(cause), fix: expect.any(String) },
  });
});

test('a list that is far too long is read only up to the limit, and never by its schema', async () => {
  let read = 0;
  const list = new Proxy(Array(10_000_000), {
    get(target, name) {
      if (/^\d+$/.test(String(name))) read++;
      return target[name];
    },
  });
  const check = vi.fn();
  expect(await call(list, z.array(z.unknown().refine(check)).max(5))).toHaveProperty(
    'problem.kind',
    'invalid',
  );
  expect(read).toBe(CALL_ROOM.values);
  expect(check).not.toHaveBeenCalled();
});

test('a value that holds itself, as the window can send, is refused', () => {
  const value = {};
  value.self = value;
  expect(() => requireRoom(value, CALL_ROOM)).toThrow(/levels deep/);
});

test('a field that is too long is named, in plain words', async () => {
  expect(await call({ id: 'abc' }, z.object({ id: z.string().max(2) }))).toEqual({
    problem: { kind: 'invalid', message: 'Use at most 2 characters.', path: 'id' },
  });
});
