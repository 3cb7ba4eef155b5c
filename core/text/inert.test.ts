import * as fc from 'fast-check';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { expect, test } from 'vitest';
import { inertCommitMessage, inertLine, inertMarkdown } from './inert.ts';

const SEEDED = { seed: 9, numRuns: 3000 };
const CLOSES =
  /\b(?:close[sd]?|fix(?:e[sd])?|implements?|resolving):? +(?:issues? +)?(?:[\w/]*#\d|https?:|GL-\d)/i;
const seen = (text) => text.replaceAll('\u2060', '');

const SPACES = '\n,\n,\n\n,\r,\u2028,\0,\u001b[0m, ,  ,\t,\u00a0,\u2060';
const SYNTAX = 'a,中,- ,> ,1. ,# ,`,`,``,```,````,~~~,\\,|,*,_,$,[,],](,]:,),",!,<,>,&,---,>>>';
const ACTIONS = '/,/merge,/CLOSE ,@,@all,&#64;all,&commat;all,Fixes ,implements: ,issue ,#7,g/p#7,GL-7';
const EMBEDS = 'https://x.invalid/,<https://x.invalid>,![a](b),<img src=x>,<!--,<!-- loopx:k -->';
const PIECES = [SPACES, SYNTAX, ACTIONS, EMBEDS].flatMap((list) => list.split(','));
const hostile = fc
  .array(fc.constantFrom(...PIECES), { maxLength: 25, size: 'max' })
  .map((pieces) => pieces.join(''));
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
    SEEDED,
  );
});

test.each(Object.entries({ inertMarkdown, inertLine, inertCommitMessage }))(
  '%s changes nothing the second time',
  async (_, makeInert) => {
    await fc.assert(
      fc.property(hostile, (text) => makeInert(makeInert(text)) === makeInert(text)),
      SEEDED,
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
