import { describe, expect, test } from 'vitest';
import { digestAsText } from '../../../core/digest.ts';
import { fail, ProblemError } from '../../../core/problem.ts';
import { topicReport } from './report.ts';
import { finds, gap, newsroom, partOf, url } from './testing/newsroom.ts';

const reportOf = (found) =>
  topicReport('Tally', { kind: 'topics', at: '2026-03-02T08:00:00.000Z', ...found });
const headlines = ({ stories }) => stories.map(({ headline }) => headline);

describe('with the agent’s own search', () => {
  test('a second round searches for only the gap, and fills it', async () => {
    const { run, asked } = newsroom({
      rounds: [finds('tally release', 'release'), finds('price query', 'price')],
      checks: [[gap('price')]],
    });
    const found = await run();
    expect(headlines(found)).toEqual(['About release.', 'About price.']);
    expect(reportOf(found).summary).toBe('2 new stories.');
    expect(asked.map(({ access }) => access.mode)).toEqual([
      'research',
      'sealed',
      'research',
      'sealed',
      'sealed',
    ]);
    expect(partOf(asked[2], 'queries to make')).toEqual(['price query']);
    expect(partOf(asked[2], 'queries already made')).toEqual(['tally release']);
  });

  test('at three rounds it stops, says partial and names the gaps', async () => {
    const { run } = newsroom({
      rounds: ['a', 'b', 'c', 'd'].map((name) => finds(name, name)),
      checks: [[gap('price')], [gap('date')], [gap('licence'), gap('owner')]],
    });
    const found = await run();
    expect(found.rounds).toEqual([['a'], ['b'], ['c']]);
    expect(digestAsText(reportOf(found).briefing)).toMatch(
      /partial[^]*Still missing\n- The licence\n- The owner$/,
    );
  });

  test('a round that adds nothing ends it, with the gap still named', async () => {
    const { run } = newsroom({
      rounds: [finds('a', 'release'), finds('b', 'release')],
      checks: [[gap('price')]],
    });
    expect(await run()).toMatchObject({ gaps: ['The price'], rounds: [['a'], ['b']], stories: [{}] });
  });

  test('a gap whose query was already made starts no round', async () => {
    const { run } = newsroom({ rounds: [finds('Query,  PRICE?', 'release')], checks: [[gap('price')]] });
    expect(await run()).toMatchObject({ gaps: ['The price'], rounds: [[expect.anything()]] });
  });

  test('a quiet day costs one call and says so', async () => {
    const { run, asked } = newsroom({ rounds: [finds('tally release')] });
    const report = reportOf(await run());
    expect(report).toMatchObject({ outcome: 'quiet', summary: 'Nothing new today.' });
    expect(report.briefing).toBeUndefined();
    expect(asked).toHaveLength(1);
  });

  test.each([
    ['gave an error', { searches: [{ query: 'a', results: 'failed' }] }],
    ['gave an error', { searches: [{ query: 'a', results: 'hidden' }], searchFailed: true }],
    ['without searching', { searches: [] }],
  ])('a search that %s is a failure, not a quiet day', async (words, round) => {
    const problem = await newsroom({ rounds: [{ findings: [], ...round }] }).problem();
    expect(problem.message).toMatch(new RegExp(`^The search failed.*${words}`));
    expect(problem.fix).toBeDefined();
  });

  test('a later round that times out keeps the first, and a usage limit makes the run wait', async () => {
    const losing = (kind) =>
      newsroom({
        rounds: [finds('a', 'release'), new ProblemError({ kind, message: 'It ended.' })],
        checks: [[gap('price')]],
      });
    expect(await losing('timeout').run()).toMatchObject({ stories: [{}], failure: 'It ended.' });
    expect(await losing('usage-limit').problem()).toMatchObject({ kind: 'usage-limit' });
  });

  test('only the last call gets what the owner wrote, or a headline that could echo it', async () => {
    const sent = [{ headline: 'For our merger', titles: ['Old page'], urls: [url('old')] }];
    const { run, asked } = newsroom({ sent, rounds: [finds('a', 'release')] });
    await run();
    expect(asked.map(({ isPublic }) => isPublic)).toEqual([true, true, false]);
    const titles = [{ titles: ['Old page'], urls: [url('old')] }];
    expect(asked.map((call) => partOf(call, 'recent headlines'))).toEqual([
      titles,
      titles,
      ['For our merger'],
    ]);
  });
});

describe('with a search account', () => {
  function account(id, answer) {
    const queries = [];
    const search = async (query) => {
      queries.push(query);
      return answer(query).map((name) => ({ title: name, url: `${url(name)}?utm_source=x`, snippet: '' }));
    };
    return { id, search, queries };
  }
  const spent = () => fail('forbidden', 'The credits are spent.', { fix: 'Buy more.' });

  test('every call is sealed, no query is repeated, and what was sent is never shown', async () => {
    const search = account('search', (query) => ['old', query.split(' ')[0]]);
    const { run, asked } = newsroom({
      accounts: [search],
      sent: [{ headline: 'Old', titles: [], urls: [url('old')] }],
      queries: ['release 2.1', '2.1 Release!', ' ', 'release 1.2'],
      checks: [[{ missing: 'More', query: 'RELEASE 2.1' }, gap('price')]],
    });
    expect(headlines(await run())).toEqual(['About release.', 'About price.']);
    expect(search.queries).toEqual(['release 2.1', 'release 1.2', 'price query']);
    expect(new Set(asked.map(({ access }) => access.mode))).toEqual(new Set(['sealed']));
  });

  test('a failed search says so with its fix, unless another account answers', async () => {
    expect(await newsroom({ accounts: [account('one', spent)] }).problem()).toEqual({
      kind: 'forbidden',
      message: 'The search failed. The credits are spent.',
      fix: 'Buy more.',
    });
    const found = await newsroom({
      accounts: [account('one', spent), account('two', () => ['release'])],
    }).run();
    expect(reportOf(found).summary).toBe('1 new story.');
  });

  test('a search that fails after another found news makes the briefing partial', async () => {
    const accounts = [account('one', (query) => (query === 'a' ? ['release'] : spent()))];
    const { briefing } = reportOf(await newsroom({ accounts, queries: ['a', 'b'] }).run());
    expect(digestAsText(briefing)).toMatch(/partial[^]*A search failed\n- The credits are spent. Buy more.$/);
  });
});
