import { expect, test } from 'vitest';
import { savedText } from '../text/saved-text.ts';
import { FeedList } from './list.ts';
import { readFeedList } from './opml.ts';

const CLEAN = ['https://a.example/feed', 'https://b.example/rss.xml'];
const opml = (outlines) =>
  `<?xml version="1.0" encoding="UTF-8"?>\n<!-- exported -->\n<opml version="2.0">\n<body>\n${outlines}\n</body>\n</opml>`;

test.each([
  '\ufeffhttps://a.example/feed\r\n\r\n  https://b.example/rss.xml \r\n',
  'https://a.example/feed\rhttps://b.example/rss.xml',
  'https://a.example/feed,https://b.example/rss.xml,',
  'a.example/feed,b.example/rss.xml',
  'a.example/feed; b.example/rss.xml',
  'https://a.example/feed b.example/rss.xml',
  'a.example/feed，b.example/rss.xml',
  'feed://a.example/feed\nfeed:https://b.example/rss.xml',
  '"https://a.example/feed","https://b.example/rss.xml"',
  '# News\n- <HTTPS://A.example/feed>\n2. b.example/rss.xml # weekly\nhttps://a.example/feed#top',
  'Node.js news: https://a.example/feed\n* [B blog](https://b.example/rss.xml)',
  'The A blog,https://a.example/feed\nB\thttps://b.example/rss.xml\u200b',
  opml(
    '<outline text="x"><outline text="y"><outline xmlUrl="https://a.example/feed"/></outline></outline><outline xmlurl="feed://b.example/rss.xml"/>',
  ),
  `a.example/feed\n${opml('<outline xmlUrl="https://b.example/rss.xml"/><outline xmlUrl="https://a.example/feed"/>')}`,
])('%j gives the clean list', (text) => {
  expect(readFeedList(text)).toEqual(CLEAN);
});

test('an address keeps its own commas and brackets, also when the saved list is read again', () => {
  const list = [
    'https://a.example/rss?tags=go,rust;c&sites=b.example,c.example',
    'https://a.example/tag/a,b/Go_(game)',
    'http://127.0.0.1:8080/feed',
  ];
  expect(FeedList.parse(FeedList.parse(list.join('\n')))).toEqual(list);
  expect(readFeedList('localhost:8080/feed, example.com')).toEqual([
    'http://localhost:8080/feed',
    'https://example.com/',
  ]);
});

test.each([
  ['a.example/feed\r\n\r\nmy favourite blog', /“my favourite blog” on line 3/],
  ['htps://a.example/feed', /line 1 is not/],
  ['https//a.example/feed, https://b.example/feed', /line 1 is not/],
  ['https://a.example/my feed.xml', /“feed.xml” on line 1/],
  ['~/subscriptions.opml', /loopx feeds import/],
  [
    '\nhttps://owner:hunter2@a.example/',
    /^The address on line 2 holds a name or a password, which Loop X does not send\.$/,
  ],
  [opml('<outline xmlUrl="a.example"/>\n<outline xmlUrl="ftp://b.example/"/>'), /line 6/],
  [opml('<outline xmlUrl="a.example"/>').slice(0, -10), /line 1 is cut short/],
  [opml(''), /at least one/],
  [Array.from({ length: 2001 }, (_, n) => `a.example/${n}`).join('\n'), /has 2001/],
])('mistake %# is named', (text, message) => {
  expect(() => readFeedList(text)).toThrow(message);
});

test('a saved file is read as UTF-16 or in its declared encoding, and refused when it is no text', () => {
  expect(savedText(Buffer.from('\ufeffa.example', 'utf16le'), 'list')).toBe('a.example');
  const gbk = Buffer.concat([Buffer.from('<?xml encoding="GBK"?>'), Buffer.from('d6d0', 'hex')]);
  expect(savedText(gbk, 'list')).toMatch(/中$/);
  expect(() => savedText(Buffer.from('504b030400000000', 'hex'), 'export.zip')).toThrow(
    'export.zip is not a text file',
  );
});
