import { structuredPatch } from 'diff';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { seeded } from '../../../core/testing/seeded.ts';
import { lineFor } from './findings.ts';
import { isCutShort, readDiff } from './reading.ts';

const file = (path, patch, more = {}) => ({ path, oldPath: path, status: 'modified', patch, ...more });
const read = (...files) => readDiff({ files, isCut: false }, []);
const added = (count) => `@@ -0,0 +1,${count} @@\n${`+${'x'.repeat(90)}\n`.repeat(count)}`;

test('every position names the line that it stands for, in both files', async () => {
  const text = fc.array(fc.constantFrom('a', 'b', '', '-- x', '++ y', '@@ -1 +1 @@', '\\ z'), {
    maxLength: 40,
  });
  await fc.assert(
    fc.asyncProperty(text, text, async (before, after) => {
      const { hunks } = structuredPatch('a', 'a', before.join('\n'), after.join('\n'), '', '', {
        context: 1,
      });
      const rows = hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
        `@@ -${oldLines ? oldStart : oldStart - 1},${oldLines} +${newLines ? newStart : newStart - 1},${newLines} @@`,
        ...lines,
      ]);
      const { lines, unread } = read(file('a', rows.join('\n')));
      expect(unread).toEqual([]);
      expect(lines).toHaveLength(rows.filter((row) => /^[-+ ]/.test(row)).length);
      for (const { position, code } of lines) {
        if (position.line) expect(after[position.line - 1]).toBe(code);
        if (position.oldLine) expect(before[position.oldLine - 1]).toBe(code);
      }
    }),
    seeded(300),
  );
});

test.each([
  ['an added line', { line: 11, code: 'const limit = size + 1;' }, { line: 11 }],
  ['a removed line', { line: 11, removed: true, code: 'const limit = size;' }, { oldLine: 11 }],
  ['context, by the old name', { file: 'old.js', line: 10, code: '}' }, { line: 10, oldLine: 10 }],
  ['a miscounted line', { line: 3, code: 'limit = size + 1' }, { line: 11 }],
  ['a miscounted line that could be either', { line: 3, code: '}' }, undefined],
  ['other code than the line has', { line: 11, code: 'const other = 0;' }, undefined],
  ['no code', { line: 11, code: '' }, undefined],
  ['another file', { file: 'other.js', line: 10, code: '}' }, undefined],
])('a finding on %s', (_, finding, place) => {
  const patch = '@@ -10,3 +10,3 @@ f() {\n }\n-const limit = size;\n+const limit = size + 1;\n }\n';
  const { lines } = read(file('new.js', patch, { oldPath: 'old.js', status: 'renamed' }));
  expect(lineFor(lines, { file: 'new.js', removed: false, ...finding })?.position).toEqual(
    place && { path: 'new.js', oldPath: 'old.js', ...place },
  );
});

test('a long diff is cut, and each file that it costs is named', () => {
  const reading = read(
    ...['a', 'b', 'c', 'd', 'e'].map((path) => file(path, added(2000))),
    file('torn', '@@ -1,9 +1,9 @@\n?'),
  );
  expect(reading.unread.map(({ why }) => why)).toEqual([
    'partly',
    'partly',
    'partly',
    'partly',
    'too-long',
    'withheld',
  ]);
  expect(reading.text.length).toBeLessThan(241_000);
  expect(isCutShort(reading)).toBe(true);
  expect(isCutShort(read(file('moved', '')))).toBe(false);
});
