import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { withLazyShapes } from './lazy-shapes.ts';

test('a field is built when its object is first used, and means what it did', () => {
  const built: string[] = [];
  const note = (name, schema) => (built.push(name), schema);
  const source = `// “名字” 😀
    const Inner = z.strictObject({ 'a-b': note('inner', z.object({ deep: note('deep', z.int()) })) });
    Inner.extend({ name: note('name', z.string().default('none')), Inner });`;
  const schema = runInNewContext(withLazyShapes(source), { z, note });
  expect(built).toEqual([]);

  const inner = { 'a-b': { deep: 1 } };
  expect(schema.parse({ ...inner, Inner: inner })).toEqual({ ...inner, Inner: inner, name: 'none' });
  expect(schema.safeParse({ 'a-b': { deep: 'one' }, Inner: inner }).error.issues).toMatchObject([
    { path: ['a-b', 'deep'] },
  ]);
  expect(new Set(built)).toEqual(new Set(['inner', 'deep', 'name']));
});

test('leaves alone what a function builds, and objects that are no shape', () => {
  const source = `
    const made = (most) => z.object({ count: z.int().max(most) });
    function make(most) { return z.object({ count: z.int().max(most) }); }
    const plain = Object.freeze({ at: Date.now() });`;
  expect(withLazyShapes(source)).toBe(source);
});
