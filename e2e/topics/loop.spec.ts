import { MAIN_AGENTS } from '../../core/agents.ts';
import { api, startApp } from '../harness/index.ts';
import { useScriptedAgents } from '../harness/sample-job.ts';
import { expect, test } from '../harness/test.ts';
import { startSearx } from '../servers/searx.ts';
import { startScriptedModel } from '../stand-ins/model/index.ts';
import { startSlack } from '../stand-ins/slack.ts';
import { partOf, startNewsroom } from './newsroom.ts';

const TALLY = { name: 'Tally', notable: 'Releases and prices of Tally.' };
const WEATHER = { name: 'Weather', notable: 'Storm warnings.' };
const PRIVATE = 'canary-in-the-owners-instructions';

async function setUp(scratch) {
  const newsroom = await startNewsroom();
  const [model, slack] = await Promise.all([startScriptedModel(newsroom.script), startSlack()]);
  scratch.defer(() => Promise.all([newsroom.site.stop(), model.close(), slack.stop()]));
  await startApp(scratch);
  const call = api(scratch);
  await useScriptedAgents(scratch, model);
  await call('account.add', { id: 'chat', type: 'slack-webhook', settings: {}, secret: slack.url });
  await call('instructions.set', { text: PRIVATE });

  const entry = (id, topics, more = {}) => ({
    id,
    kind: 'topics',
    notify: ['chat'],
    schedule: '0 0 29 2 *',
    settings: { topics, privateHosts: newsroom.privateHosts },
    ...more,
  });
  const run = async (loop) => call('run.wait', await call('run.start', { loop }));
  return { call, model, slack, newsroom, entry, run };
}

for (const agent of MAIN_AGENTS) {
  test(`${agent} fills a gap and loses its invented link, and a renamed topic repeats nothing`, async ({
    scratch,
  }) => {
    test.slow();
    const { call, model, slack, newsroom, entry, run } = await setUp(scratch);
    const { origin } = newsroom.site;
    await call('loop.add', entry('news', [TALLY, WEATHER], { agent }));

    const first = await run('news');
    expect(first.items).toMatchObject([
      {
        outcome: 'briefed',
        summary: '2 new stories.',
        detail: { rounds: [['tally release'], ['tally price']] },
      },
      { outcome: 'quiet', summary: 'Nothing new today.' },
    ]);
    const standing = agent === 'claude' ? 'searched' : 'confirmed';
    expect(first.items[0].detail.stories.flatMap(({ sources }) => sources)).toMatchObject([
      { url: `${origin}/release`, standing },
      { url: `${origin}/price`, standing },
    ]);
    expect(first.receipt.withheld).toContainEqual({
      what: `${origin}/invented`,
      why: agent === 'claude' ? 'No search returned this link.' : 'There is no such page.',
    });
    await expect.poll(() => slack.messages.length).toBe(2);
    const [briefing, digest] = slack.messages.map((message) => JSON.stringify(message));
    expect(briefing).toContain('up from €7');
    expect(briefing).not.toMatch(/invented|sold/);
    expect(digest).toMatch(/Weather.*Nothing new today/);

    const seen = model.requests.map(({ tools, raw }) => [
      tools.length,
      raw.includes(PRIVATE),
      raw.includes('Tally'),
    ]);
    const [searches, checks, writes] = [
      [1, false, true],
      [0, false, true],
      [0, true, true],
    ];
    expect(seen).toEqual([searches, checks, searches, checks, writes, [1, false, false]]);

    await call('loop.update', entry('news', [{ ...TALLY, name: 'Our supplier' }], { agent }));
    expect(await run('news')).toMatchObject({
      reason: 'Nothing new today.',
      items: [{ key: first.items[0].key, title: 'Our supplier', outcome: 'quiet' }],
    });
    expect(partOf(model.requests.at(-1), 'recent headlines')).toHaveLength(2);
  });
}

test('with real searx, a result is honestly partial, and a dead engine is no quiet day', async ({
  scratch,
}) => {
  test.slow();
  const { call, model, slack, newsroom, entry, run } = await setUp(scratch);
  const searx = await startSearx(newsroom.find);
  scratch.defer(() => searx.stop());
  await call('account.add', { id: 'searx', type: 'searxng', settings: { url: searx.url } });
  await call('loop.add', entry('news', [{ ...TALLY, notable: 'Its roadmap.' }], { use: ['searx'] }));

  expect((await run('news')).items).toMatchObject([{ summary: '3 new stories. This result is partial.' }]);
  expect(searx.engine.requests.map(({ query }) => query.q)).toEqual([
    'tally release',
    'tally price',
    'tally audit',
  ]);
  expect(model.requests.flatMap(({ tools }) => tools)).toEqual([]);
  await expect
    .poll(() => JSON.stringify(slack.messages))
    .toMatch(/partial.*Still missing.*The roadmap for next year/);
  expect(JSON.stringify(slack.messages)).not.toContain('invented');

  await searx.engine.goOffline();
  expect(await run('news')).toMatchObject({ status: 'failed', items: [{ outcome: 'failed' }] });
  await expect
    .poll(() => JSON.stringify(slack.messages[1]))
    .toMatch(/The search failed.*did not answer: loopback/);
  expect(JSON.stringify(slack.messages)).not.toContain('Nothing new');
});
