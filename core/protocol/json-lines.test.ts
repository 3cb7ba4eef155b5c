import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { seeded } from '../testing/seeded.ts';
import { jsonLine, jsonLineReader } from './json-lines.ts';

const bytesOf = (text) => new TextEncoder().encode(text);

test('M6: values survive being cut into chunks anywhere', async () => {
  const text = fc.string({ unit: fc.constantFrom('a', '\n', '\r', '\u2028', '\u2029', '修', '🙂') });
  await fc.assert(
    fc.property(fc.array(text), fc.integer({ min: 1, max: 9 }), (values, size) => {
      const bytes = bytesOf(values.map(jsonLine).join(''));
      const read = jsonLineReader();
      const found = [];
      for (let at = 0; at < bytes.length; at += size) found.push(...read(bytes.subarray(at, at + size)));
      expect(found).toEqual(values);
    }),
    seeded(),
  );
});

test('the limit is for one line, and applies before the line ends', () => {
  const read = jsonLineReader(10);
  expect(read(bytesOf('1234567\n1234567\n123456'))).toEqual([1234567, 1234567]);
  expect(() => read(bytesOf('78901'))).toThrow(/too much text/);
});
