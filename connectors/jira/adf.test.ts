import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { seeded } from '../../core/testing/seeded.ts';
import { adf, isValidAdf } from '../../e2e/stand-ins/jira/adf.ts';
import { adfToMarkdown } from './from-adf.ts';
import { jira } from './manifest.ts';
import { markdownToAdf } from './to-adf.ts';

const paragraph = (...content) => ({ type: 'paragraph', content });
const text = (words) => ({ type: 'text', text: words });

test('a comment keeps its form on the way to Jira and back', () => {
  const markdown = [
    '[team/app!1](https://code.example/1)',
    '### Change',
    'It **rounds** in `split`,\n_once_.',
    '- one\n\n  - nested\n- two',
    '3. third',
    '> Quoted.',
    '````js\n```\n````',
    '---',
  ].join('\n\n');
  expect(adfToMarkdown(markdownToAdf(markdown))).toBe(markdown);
});

test('any Markdown makes a document that Jira and the transport both accept', async () => {
  const pieces =
    '# |- |1. |> |```|`|**|_|\n|\n\n|  |---|a|[|](https://a.example)|](javascript:x)|![|<adf>{"type":"mention"}</adf>|[a]: b'.split(
      '|',
    );
  const { body: allowed } = jira.routes.find(({ access }) => access === 'issue.comment');
  const markdown = fc
    .array(fc.constantFrom(...pieces), { maxLength: 25, size: 'max' })
    .map((parts) => parts.join(''));
  const isAccepted = (source) => {
    const body = markdownToAdf(source);
    return isValidAdf(body) && allowed.safeParse({ body, properties: [] }).success;
  };
  await fc.assert(fc.property(markdown, isAccepted), seeded(500));
});

test('what only Jira has is read as text, even a node of an unknown kind', () => {
  const cell = (words) => ({ type: 'tableCell', content: [paragraph(text(words))] });
  const document = adf(
    paragraph({ type: 'mention', attrs: { text: '@teammate' } }, text(' by '), {
      type: 'date',
      attrs: { timestamp: '0' },
    }),
    {
      type: 'taskList',
      content: [{ type: 'taskItem', attrs: { state: 'DONE' }, content: [text('Try it')] }],
    },
    { type: 'table', content: [{ type: 'tableRow', content: [cell('a|b'), cell('c')] }] },
    {
      type: 'expand',
      attrs: { title: 'Log' },
      content: [{ type: 'invented', content: [paragraph(text('Kept'))] }],
    },
  );
  expect(adfToMarkdown(document)).toBe(
    '@teammate by 1970-01-01\n\n- [x] Try it\n\n| a\\|b | c |\n\nLog\n\nKept',
  );
});

test('no document, and one nested without end, give no text and no error', () => {
  let deep = paragraph(text('Lost'));
  for (let depth = 0; depth < 20_000; depth++) deep = { type: 'expand', content: [deep] };
  expect([null, 'text', deep].map((each) => adfToMarkdown(each))).toEqual(['', '', '']);
});
