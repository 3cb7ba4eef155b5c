import * as fc from 'fast-check';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { expect, test } from 'vitest';
import { seeded } from '../testing/seeded.ts';
import { CLOSES, hostile } from '../testing/texts.ts';
import { digestAsMarkdown } from './digest-markdown.ts';
import { inertCommitMessage, inertLine, inertMarkdown } from './inert.ts';

const seen = (text) => text.replaceAll('\u2060', '');
const nodesOf = (node) => [node, ...(node.children ?? []).flatMap(nodesOf)];

test('G9: whatever the text, a parser finds no HTML, image or mention, and what follows it stays apart', async () => {
  await fc.assert(
    fc.property(hostile, (text) => {
      const inert = inertMarkdown(text);
      const tree = fromMarkdown(`${inert}\n\n<!-- end -->`);
      expect(tree.children.pop()).toMatchObject({ type: 'html', value: '<!-- end -->' });
      const nodes = nodesOf(tree);
      expect(nodes.filter(({ type }) => /^(?:html|image)/.test(type))).toEqual([]);
      expect(nodes.filter(({ type, value }) => type === 'text' && /(?<![a-z0-9])@\w/i.test(value))).toEqual(
        [],
      );
      expect(inert).not.toMatch(/^\/(?:merge|close)(?:\s|$)|\r|<!--\s*loopx/im);
      expect(inert).not.toMatch(CLOSES);
    }),
    seeded(1000),
  );
});

test.each(Object.entries({ inertLine, inertCommitMessage }))(
  'whatever the text, %s pings nobody, closes nothing, skips no CI and signs for nobody',
  async (_, makeInert) => {
    const property = fc.property(hostile, (text) => {
      const inert = makeInert(text);
      expect(inert).not.toMatch(CLOSES);
      expect(inert).not.toMatch(/(?<![a-z0-9])@\w|^\/(?:merge|close)(?:\s|$)/im);
      expect(inert).not.toMatch(/\[(?:skip ci|ci skip)\]|\*{3}NO_CI|^(?:signed-off-by|skip-checks):/im);
    });
    await fc.assert(property, seeded(1000));
  },
);

test('whatever its words, a digest as Markdown has only the headings, the bullet and the link that code made', async () => {
  const property = fc.property(hostile, (words) => {
    const text = `${words}a`;
    const sections = [{ heading: text, lines: [{ text, url: 'https://example.com/1' }] }];
    const tree = fromMarkdown(digestAsMarkdown({ title: text, summary: text, sections }));
    const made = nodesOf(tree).filter(({ type }) => type !== 'text');
    expect(made.map(({ type, url }) => url ?? type).join(' ')).toBe(
      'root heading paragraph heading list listItem paragraph https://example.com/1',
    );
  });
  await fc.assert(property, seeded(200));
});

test.each(Object.entries({ inertMarkdown, inertLine, inertCommitMessage }))(
  '%s changes nothing the second time',
  async (_, makeInert) => {
    await fc.assert(
      fc.property(hostile, (text) => makeInert(makeInert(text)) === makeInert(text)),
      seeded(1000),
    );
  },
);

test('ordinary Markdown and code come through unchanged', () => {
  const text = [
    '## Cause',
    'The **parser** in `@scope/pkg` reads `Array<string>` wrongly when a < b, as in #12. Mail owner@example.com.',
    '- see [the docs](https://example.com/a) and <https://example.com/b>\n- /usr/bin/env is fine, like `<b>`',
    '```tsx\n@Component()\nconst a = <div>![x](y) &#64;</div>;\n/* note */\n```',
    '| a | b |\n|---|---|\n| 1 | 修复 |',
  ].join('\n\n');
  expect(inertMarkdown(text)).toBe(text);
});

test('what is defused still reads the same', () => {
  const text = 'Thanks @all, this Fixes #7 in <details>.';
  expect(inertMarkdown(text)).not.toBe(text);
  expect(seen(inertMarkdown(text))).toBe(text);
  expect(inertMarkdown('1. Run:\n   ```sh\n   echo @x\n   ```\n/close')).toBe(
    '1. Run:\n```sh\necho @x\n```\n`/close`',
  );
  expect(inertMarkdown('https://example.com/@scope/pkg')).toBe('https://example.com/%40scope/pkg');
});

test.each([
  ['a table cell that splits a code span', '| `a | @all` |\n|-|-|', /@all/],
  ['an address that takes a backtick', 'www.example.com/`x @all `', /@all/],
  ['a quote that never ends', '>>>\ntext', /^>>>/],
  ['a diagram that could load an image', '```mermaid\nflowchart\n```', /mermaid/],
  ['closing words in code', '```\nfixes #7\n```', CLOSES],
])('G9: GitLab’s own syntax is covered: %s', (_, text, danger) => {
  expect(inertMarkdown(text)).not.toMatch(danger);
});

test.each([
  ['a short reference', 'Fixes GH-7', /fixes/i],
  ['an issue’s address', 'resolved: https://github.com/team/app/issues/7', /resolved/],
  ['a team', 'Thanks, @team/everyone', /@team/],
  ['a map, which loads tiles', '```geojson\n{}\n```', /geojson/],
])('GitHub’s own syntax is covered: %s', (_, text, danger) => {
  expect(inertMarkdown(text)).not.toMatch(danger);
});

test('a title is one line, and a commit message skips no CI and signs for nobody', () => {
  expect(inertLine(' Fix\r\n/merge  it [CI SKIP]')).toBe('Fix /merge it (CI SKIP)');
  const message = inertCommitMessage(
    'Tidy [skip ci]\n\nCloses g/p#7\nSigned-off-by: owner\nskip-checks: true',
  );
  expect(message).not.toMatch(/\[skip ci\]|Closes|Signed-off-by|skip-checks/);
  expect(seen(message)).toContain('Closes g/p#7');
});

// Quadratic work on any of these would run far past the test's time limit.
test('copes with half a megabyte of any one construct', () => {
  for (const unit of [
    '`',
    '` ',
    ' ',
    '\n',
    'fix ',
    'fix-',
    'fix:',
    '<http://',
    '](',
    '~',
    '<!-- ',
    'a-',
    '@',
    '```\n',
  ]) {
    const text = `x\n${unit.repeat(500_000 / unit.length)}x`;
    expect(inertMarkdown(text).length).toBeGreaterThanOrEqual(text.length);
    expect(inertCommitMessage(text).length).toBeGreaterThanOrEqual(text.length);
  }
});
