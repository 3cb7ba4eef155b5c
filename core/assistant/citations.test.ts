import { expect, test } from 'vitest';
import { citedIn, withCitations } from './citations.ts';

test.each([
  ['Fixed [run:a].', 'Fixed <0>.'],
  ['Fixed![run:b][run: a]', 'Fixed! <1> <0>'],
  ['Made up [run:c].', 'Made up ?.'],
  ['Still writing [run:a', 'Still writing '],
])('%s', (answer, written) => {
  expect(withCitations(answer, [{ id: 'a' }, { id: 'b' }], (index) => `<${index}>`, '?')).toBe(written);
});

test('a run is cited once', () => {
  expect(citedIn('[run:b] [run:a] [run:b]')).toEqual(['b', 'a']);
});
