import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { seeded } from '../../core/testing/seeded.ts';
import { jsonLines } from './json-lines.ts';

test('M6: values arrive intact however the text is cut, and lines that are not JSON are passed over', async () => {
  const texts = fc.array(
    fc.string({ unit: fc.constantFrom('a', '循', '\u2028', '\u2029', '\n', '\r', '"') }),
  );
  await fc.assert(
    fc.property(texts, fc.integer({ min: 1, max: 40 }), (values, size) => {
      const output = values.map((text) => `a warning\n${JSON.stringify({ text })}\n`).join('');
      const seen = [];
      const take = jsonLines((value) => seen.push(value));
      for (let at = 0; at < output.length; at += size) take(output.slice(at, at + size));
      expect(seen).toEqual(values.map((text) => ({ text })));
    }),
    seeded(),
  );
});

test('an endless line is dropped, and the next is read', () => {
  const seen = [];
  const take = jsonLines((value) => seen.push(value));
  for (const chunk of ['"', 'x'.repeat(33_000_000), '"\n1\n']) take(chunk);
  expect(seen).toEqual([1]);
});
