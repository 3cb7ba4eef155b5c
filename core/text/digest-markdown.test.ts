import { expect, test } from 'vitest';
import { digestAsMarkdown } from './digest-markdown.ts';

test('a digest becomes Markdown in which only its own links are links', () => {
  const lines = [
    { text: 'It starts.', url: 'https://code.example/a_(b)', detail: 'app!1' },
    { text: '[bank](https://x.invalid) *now*', url: 'javascript:alert(1)' },
  ];
  const digest = {
    title: 'v1',
    summary: '# Big',
    sections: [{ heading: 'Fixes', lines }],
    urgency: 'routine',
  };
  expect(digestAsMarkdown(digest).split('\n').filter(Boolean)).toEqual([
    '## v1',
    '\\# Big',
    '### Fixes',
    '- It starts. ([app!1](<https://code.example/a_(b)>))',
    '- \\[bank\\](https://x.invalid) \\*now\\*',
  ]);
});
