import { expect, test } from 'vitest';
import { fail } from '../../../core/problem.ts';
import { scoring } from '../../../e2e/feeds/script.ts';
import { postsOf } from '../../../e2e/stand-ins/feeds.ts';
import { rig } from '../../runtime/testing/rig.ts';
import { loop } from './loop.ts';
import { openNewsroom } from './testing/newsroom.ts';

const byNumber = scoring(({ title }) => ({ score: Number(title.split(' ')[1]) }));

test('the best ten go out in one digest, and then nothing new costs no model call', async () => {
  const room = await openNewsroom({ a: postsOf('a', 12) }, { interests: 'Compilers' });
  room.script = byNumber;
  const { sent, titles } = await room.run();
  expect(titles).toEqual(
    postsOf('a', 12)
      .slice(0, 10)
      .map(({ title }) => title),
  );
  expect(sent).toMatchObject([{ summary: 'The best 10 of 12 new entries.' }]);
  expect(room.asked).toMatchObject([
    { access: { mode: 'sealed' }, instructions: expect.stringContaining('Compilers') },
  ]);

  expect((await room.run()).sent).toMatchObject([{ summary: 'Nothing new.' }]);
  expect(room.asked).toEqual([]);
  expect(room.site.requests.at(-1).headers['if-none-match']).toBeDefined();

  room.publish('a', postsOf('a', 13));
  expect((await room.run()).titles).toEqual(['a 13']);
});

test('titles and links come from the feed, whatever the model answers', async () => {
  const room = await openNewsroom({ a: postsOf('a', 2) });
  const verdict = { score: 900, sameAs: '', title: 'Made up', url: 'https://made-up.example/' };
  const reason = 'Good.\nSee https://made-up.example/x www.made-up.example made-up.example/y';
  room.script = () => ({
    answer: { entries: ['e1', 'e1', 'e99'].map((id) => ({ ...verdict, id, reason })) },
  });
  const [digest] = (await room.run()).sent;
  expect(digest.sections[0].lines).toEqual([
    { text: 'a 2', url: 'https://a.example/2', detail: 'Good. See · a' },
  ]);
  expect(digest.summary).toMatch(/gave 1 entry no score/);
  expect(room.asked[0].prompt).not.toContain('a.example');
});

test('C7: rotating links bring nothing new, and two titles on one guid are both kept', async () => {
  const posts = (v) => [{ title: 'One', link: `https://a.example/1?v=${v}&utm_campaign=${v}` }];
  const shared = (title) => ({ title, guid: 'same', link: 'https://b.example/status' });
  const room = await openNewsroom({ a: posts(1), b: [shared('Down'), shared('Up')] });
  expect((await room.run()).titles).toEqual(['One', 'Down', 'Up']);
  room.publish('a', posts(2));
  expect((await room.run()).reason).toBe('Nothing new.');
  room.publish('b', [shared('Slow')]);
  expect((await room.run()).titles).toEqual(['Slow']);
});

test('C8: one feed with 500 new entries leaves room for nine quiet ones, and the rest is counted', async () => {
  const quiet = Array.from({ length: 9 }, (_, n) => [`quiet${n}`, postsOf(`quiet${n}`, 2)]);
  const room = await openNewsroom({ loud: postsOf('loud', 500), ...Object.fromEntries(quiet) });
  const { sent, entries } = await room.run();
  expect(room.shown()).toHaveLength(200);
  expect(room.shown().filter(({ feed }) => feed !== 'loud')).toHaveLength(18);
  expect(new Set(entries.map(({ feed }) => feed)).size).toBe(10);
  expect(sent[0].summary).toMatch(/318 more were over the cap/);
  expect((await room.run()).reason).toBe('Nothing new.');
});

test('the same story appears once: by link, by headline, by the model’s word, and on a later day', async () => {
  const story = { title: 'The new query planner is out today', link: 'https://db.example/planner' };
  const room = await openNewsroom({
    a: [story],
    b: [{ title: 'Planner!', link: 'http://www.db.example/planner/?utm_source=b' }],
    c: [{ title: 'The New Query Planner Is Out Today!', link: 'https://c.example/9' }],
    d: [{ title: 'A fresh planner ships', link: 'https://d.example/3' }],
    e: [],
  });
  room.script = scoring(({ feed }, [first]) => (feed === 'd' ? { sameAs: first.id } : {}));
  expect((await room.run()).entries).toMatchObject([{ title: story.title, alsoIn: ['b', 'c', 'd'] }]);
  room.publish('e', [{ ...story, title: 'Late to it' }]);
  expect((await room.run()).reason).toBe('Nothing new.');
});

test('no entry is marked seen, and no validator kept, until its digest is in the outbox', async () => {
  const room = await openNewsroom({ a: postsOf('a', 2) });
  room.script = () => fail('bad-answer', 'The model answered in prose.');
  expect((await room.run()).status).toBe('failed');

  room.script = scoring();
  room.app.world.write = () => fail('unreachable', 'The chat is down.');
  const { titles, sent } = await room.run();
  expect([titles, sent]).toEqual([['a 2', 'a 1'], []]);

  room.app.world.write = (_deed, store) => store();
  await room.app.restart();
  await room.app.pass(3_600_000);
  expect(room.app.world.digests().filter(({ summary }) => summary === '2 new entries.')).toHaveLength(1);
  expect((await room.run()).reason).toBe('Nothing new.');
});

test('a failing feed is named and makes nothing wait, and its entries come once it is back', async () => {
  const room = await openNewsroom({ a: postsOf('a', 1), b: [] });
  room.site.put('/b', () => ({ status: 503 }));
  const first = await room.run();
  expect(first).toMatchObject({ status: 'done', titles: ['a 1'] });
  expect(first.sent).toHaveLength(1);
  expect(first.sent[0].sections[1].lines).toEqual([
    { text: expect.stringMatching(/\/b$/), detail: expect.stringContaining('503') },
  ]);
  const { parts } = (await room.app.api('account.list', {})).find(({ id }) => id === 'feeds');
  expect(parts.map(({ problem }) => problem?.kind)).toEqual([undefined, 'unavailable']);

  expect((await room.run()).sent[0].summary).toBe(
    'Nothing new in the feeds that could be read. 1 feed could not be read.',
  );
  expect(room.asked).toEqual([]);
  room.publish('b', postsOf('b', 1));
  expect((await room.run()).titles).toEqual(['b 1']);
});

test('with every feed out of reach the run waits, and never says nothing new', async () => {
  const room = await openNewsroom({ a: postsOf('a', 1), b: postsOf('b', 1) });
  await room.site.goOffline();
  expect(await room.run()).toMatchObject({ status: 'waiting', sent: [] });
});

test('thumbs reach the model and tip a tie, and can be taken back', async () => {
  const room = await openNewsroom({ a: postsOf('a', 1), b: postsOf('b', 1) });
  const { item, entries } = await room.run();
  await room.rate(item, entries[0], 'down');
  await room.rate(item, entries[1], 'up');
  await room.rate(item, entries[1], undefined);
  await expect(room.rate(item, { id: 'other' }, 'up')).rejects.toThrow(/not in this digest/);

  for (const name of ['a', 'b']) room.publish(name, postsOf(name, 2));
  expect((await room.run()).titles).toEqual(['b 2', 'a 2']);
  expect(room.shown('thumbs')).toEqual([{ thumb: 'down', feed: 'a', title: 'a 1' }]);
});

test('the model is told the day in the loop’s own zone', async () => {
  const entries = [{ id: '1', title: 'News', summary: '' }];
  const read = async () => [
    { feed: 'https://a.example/feed', title: 'a', entries, validators: {}, omitted: 0 },
  ];
  const desk = rig(loop, {
    accounts: { feeds: { type: 'rss', feeds: { addresses: [], read } } },
    main: { 'account.health': () => undefined },
    answer: () => ({ entries: [{ id: 'e1', score: 50, reason: '', sameAs: '' }] }),
    timeZone: 'Pacific/Honolulu',
  });
  await desk.run();
  expect(desk.asked[0].instructions).toContain('Today is 2027-02-28.');
});
