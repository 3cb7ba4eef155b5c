import { expect, test } from 'vitest';
import { printedItems } from './printed-items.ts';

const TWO = [
  { id: 7, title: 'One', url: 'https://example.com/7' },
  { ID: 'b', Title: 'Two', revision: 2, url: 'file:///x' },
];
const LINES = TWO.map((one) => JSON.stringify(one)).join('\n');

test.each([LINES, `\ufeff${LINES.replace('\n', '\r\n\r\n')}\r\n`, JSON.stringify(TWO, undefined, 2)])(
  'reads %j',
  (output) => {
    expect(printedItems(output)).toMatchObject([
      { id: '7', title: 'One', revision: '', url: 'https://example.com/7' },
      { id: 'b', title: 'Two', revision: '2', url: undefined },
    ]);
  },
);

test('a line of text is its own id, and nothing printed is no item', () => {
  const ids = printedItems('[WARN] disk\n  \u001b[31mred\u001b[0m \nred\n{x} y\n').map(({ id }) => id);
  expect(ids).toEqual(['[WARN] disk', 'red', '{x} y']);
  expect(['', '\n', '[]'].flatMap(printedItems)).toEqual([]);
});

test.each([
  [`warning: slow\n${LINES}`, 'Line 1'],
  [LINES.slice(0, -3), 'Line 2'],
  ['{\n"id": 1\n}\n{\n"id": 2\n}', 'jq -c'],
  ['{"items": [{"id": 1}]}', 'Item 1 has no usable id'],
  ['{"id": 12345678901234567890}', 'quotation marks'],
  ['{"id": 1, "title": "a"}\n{"id": 1, "title": "b"}', 'Item 2 has the id'],
  ['a\0b\0', 'UTF-8'],
])('refuses %j', (output, message) => expect(() => printedItems(output)).toThrow(message));
