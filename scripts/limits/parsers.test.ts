import { Readable } from 'node:stream';
import { expect, test } from 'vitest';
import { readText } from '../../cli/input.ts';
import { readFile as readCalendar } from '../../connectors/ics/file.ts';
import { parseIssueText } from '../../connectors/local/issue-text.ts';
import { canonicalUrl } from '../../core/canonical-url.ts';
import { readFeedList } from '../../core/feeds/opml.ts';
import { SenderRules } from '../../core/loops/inbox-senders.ts';
import { ProjectSettings } from '../../core/project-settings.ts';
import { jsonLineReader, LARGEST_CALL } from '../../core/protocol/json-lines.ts';
import { savedText } from '../../core/text/saved-text.ts';
import { printedItems } from '../../workers/loops/custom/sources/printed-items.ts';
import { checkFiles } from '../../workers/workspace/holds/check-files.ts';
import { changesCheckSettings } from '../../workers/workspace/holds/check-settings.ts';

const MILLION = 1_000_000;
const bytes = (count) => Buffer.alloc(count, 'x');
const lines = (count, make) => Array.from({ length: count }, (_, index) => make(index));

test.each([
  [
    'bytes on standard input',
    2 * MILLION,
    (count) => readText({ stdin: Readable.from([bytes(count)]) }),
    /2 MB/,
  ],
  ['bytes in a saved file', 2 * MILLION, (count) => savedText(bytes(count), 'file'), /2 MB/],
  [
    'bytes in a line of the socket',
    LARGEST_CALL,
    (count) => jsonLineReader(LARGEST_CALL)(bytes(count)),
    /too much text/,
  ],
  ['feeds', 2000, (count) => readFeedList(lines(count, (n) => `example.com/${n}`).join('\n')), /2000 feeds/],
  ['sender rules', 2000, (count) => SenderRules.parse(lines(count, (n) => `${n}@example.com`)), /2000/],
  ['items from a command', 5000, (count) => printedItems(lines(count, String).join('\n')), /5,000 items/],
  ['characters from a command', 2 * MILLION, (count) => printedItems('x'.repeat(count)), /2 MB/],
  [
    'variables',
    200,
    (count) => ProjectSettings.parse({ variables: Object.fromEntries(lines(count, (n) => [`V${n}`, ''])) }),
    /at most 200/,
  ],
])('there may be so many %s, and no more', async (_, limit, read, cause) => {
  await read(limit);
  await expect(async () => read(limit + 1)).rejects.toThrow(cause);
});

test('endless standard input is read only up to its limit', async () => {
  let read = 0;
  async function* stdin() {
    for (;;) {
      read += 100_000;
      yield bytes(100_000);
    }
  }
  await expect(readText({ stdin: stdin() })).rejects.toThrow(/2 MB/);
  expect(read).toBe(2_100_000);
});

// A search that starts afresh at every character would need many minutes for each of these.
test.each([
  ['blank lines for a calendar', () => readCalendar(Buffer.alloc(2 * MILLION, '\n')), undefined],
  [
    'spaces in an issue’s label',
    () => parseIssueText(`---\nlabels: a${' '.repeat(MILLION)}b\n---\n# Title`, 'file').title,
    'Title',
  ],
  [
    'brackets in an issue’s front matter',
    () => parseIssueText(`---\nlabels: ${'['.repeat(MILLION)}\n---\n# Title`, 'file').title,
    'Title',
  ],
  ['slashes in a link', () => canonicalUrl(`https://example.com${'/'.repeat(MILLION)}a`).at(-1), 'a'],
  [
    'long words and gaps for senders',
    () => SenderRules.safeParse(lines(99, (n) => `a${'a .'[n % 3].repeat(19_990)}a`)).success,
    false,
  ],
  [
    'at signs in an author',
    () => ProjectSettings.safeParse({ author: `a <${'@'.repeat(MILLION)}` }).success,
    false,
  ],
  [
    'blank lines in a check’s script',
    async () => [
      ...(await checkFiles(['sh check.sh'], { paths: ['check.sh'], read: async () => '\n'.repeat(MILLION) })),
    ],
    ['check.sh'],
  ],
  [
    'spaces in a build file',
    () => changesCheckSettings({ path: 'build.gradle', before: '', after: `exclude${' '.repeat(MILLION)}x` }),
    false,
  ],
])('a great many %s are got through', async (_, read, expected) => {
  expect(await read()).toEqual(expected);
});

test.each(['[a](a', 'a,'])('a feed list of “%s” over and over is refused by its line', (piece) => {
  const line = `https://example.com/${piece.repeat(199_000 / piece.length)}`;
  expect(() => readFeedList(line)).toThrow(/on line 1 is not a web address/);
});
