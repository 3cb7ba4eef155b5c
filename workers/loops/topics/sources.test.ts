import { expect, onTestFinished, test } from 'vitest';
import { digestAsText } from '../../../core/digest.ts';
import { openWeb } from '../../../connectors/http/web.ts';
import { serveOnLoopback } from '../../../e2e/stand-ins/loopback.ts';
import { topicReport } from './report.ts';
import { claim, finds, newsroom, partOf, url } from './testing/newsroom.ts';

const cited = ({ stories }) => stories.flatMap(({ sources }) => sources.map((source) => source.url));

test('a link that no search returned is dropped unopened, with the claim that rests on it', async () => {
  const opened = [];
  const web = { get: async (address) => (opened.push(address), { status: 403 }) };
  const findings = [
    claim('release', 'http://www.news.example/release/?utm_campaign=a-secret', url('invented')),
    claim('rumour'),
    { claim: 'From memory.', urls: [] },
  ];
  const { run, withheld } = newsroom({ web, rounds: [{ ...finds('a', 'release'), findings }] });
  expect(cited(await run())).toEqual([url('release')]);
  expect(opened).toEqual([url('release')]);
  expect(withheld()).toEqual({
    [url('invented')]: 'No search returned this link.',
    [url('rumour')]: 'No search returned this link.',
    'From memory.': 'It cites no source.',
  });
});

test('the writer can cite only what was offered, and can put no address in its words', async () => {
  const write = () => [
    {
      headline: 'See [this](https://made.example/a)',
      text: '详见https://made.example/b。Or www.made.example made.example/login',
      sources: [1, 1, 9],
    },
    { headline: 'Unsupported', text: '', sources: [0, -1, 1.5, 2] },
  ];
  const { stories } = await newsroom({ write, rounds: [finds('a', 'release')] }).run();
  expect(stories).toMatchObject([
    { headline: 'See this', text: '详见。Or', sources: [{ url: url('release') }] },
  ]);
});

test('what was sent is removed by its canonical address', async () => {
  const again = 'http://www.news.example/old/?utm_source=feed#top';
  const round = {
    searches: [{ query: 'a', results: [{ title: 'Old', url: again }] }],
    findings: [claim('old', again)],
  };
  const sent = [{ headline: 'Old', titles: [], urls: [url('old')] }];
  expect(await newsroom({ sent, rounds: [round] }).run()).toMatchObject({ stories: [], gaps: [] });
});

test('a topic whose every link was made up is partial, and not merely quiet', async () => {
  const rounds = [{ ...finds('a', 'release'), findings: [claim('rumour')] }];
  const { summary } = topicReport('Tally', { kind: 'topics', ...(await newsroom({ rounds }).run()) });
  expect(summary).toContain('Partial. Still missing: A source for what the agent reported');
});

test('where results are hidden, a page is confirmed, marked unverified, or dropped', async () => {
  const page = {
    status: 200,
    headers: { 'content-type': 'text/html' },
    body: '<nav>Menu</nav><main>It is out.</main>',
  };
  const to = (location) => ({ status: 302, headers: { location } });
  const replies = {
    '/': page,
    '/real': page,
    '/old': page,
    '/walled': { status: 403 },
    '/gone': to('/'),
    '/short': to('/old'),
  };
  const site = await serveOnLoopback((request) => replies[request.url.pathname] ?? { status: 404 });
  const notEntered = await serveOnLoopback(() => page);
  onTestFinished(() => Promise.all([site.stop(), notEntered.stop()]));
  const { host } = new URL(site.origin);
  const signal = new AbortController().signal;
  const web = openWeb({ environment: {}, proxyFor: async () => undefined, ownHosts: [host], signal });

  const findings = [
    ...['real', 'walled', 'gone', 'invented', 'short'].map((name) => claim(name, `${site.origin}/${name}`)),
    claim('private', notEntered.origin),
    claim('script', 'javascript:alert(1)'),
  ];
  const { run, withheld, asked } = newsroom({
    web,
    sent: [{ headline: 'Old', titles: [], urls: [`https://${host}/old`] }],
    rounds: [{ searches: [{ query: 'a', results: 'hidden' }], findings }],
  });
  const found = await run();

  expect(found.stories.map(({ headline, sources }) => [headline, sources[0].standing])).toEqual([
    ['About real.', 'confirmed'],
    ['About walled.', 'unverified'],
    ['About gone.', 'unverified'],
  ]);
  expect(withheld()).toEqual({
    [`${site.origin}/invented`]: 'There is no such page.',
    [`${site.origin}/short`]: 'It was sent in the last few days.',
    [`${notEntered.origin}/`]: 'It leads to a private address.',
    'javascript:alert(1)': 'It is not the address of a web page.',
  });
  expect(notEntered.requests).toEqual([]);
  expect(partOf(asked[1], 'sources')[0].excerpt).toBe('It is out.');
  const { briefing } = topicReport('Tally', { kind: 'topics', ...found });
  expect(digestAsText(briefing).match(/unverified/g)).toHaveLength(2);
});

test.each([[[{ title: 'Plans', url: url('plans') }]], ['hidden']])(
  'what a private host says reaches the writer, and no call that can shape a query (%#)',
  async (results) => {
    const page = {
      status: 200,
      headers: { 'content-type': 'text/html' },
      bytes: Buffer.from('<main>A secret.</main>'),
    };
    const { run, asked } = newsroom({
      web: { get: async () => ({ ...page, url: 'http://wiki.example:8080/secret' }) },
      privateHosts: ['wiki.example:8080'],
      rounds: [{ searches: [{ query: 'a', results }], findings: [claim('plans')] }],
    });
    expect(cited(await run())).toEqual([url('plans')]);
    const told = asked.filter(({ parts }) => JSON.stringify(parts).includes('secret'));
    expect(told.map(({ purpose }) => purpose)).toEqual(['Write the briefing']);
  },
);
