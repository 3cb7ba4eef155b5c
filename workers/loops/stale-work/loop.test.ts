import { expect, test } from 'vitest';
import { brokenCodeHost, codeHostWith, entry } from '../../runtime/testing/queue.ts';
import { linesUnder, rig } from '../../runtime/testing/rig.ts';
import { loop } from './loop.ts';

const texts = (item, heading) => linesUnder(item, heading).map(({ text, detail }) => `${text}: ${detail}`);

test('each sort of work has its own limit, the longest idle comes first, and nothing is written', async () => {
  const code = codeHostWith({
    issues: [entry('a#1', 13), entry('a#2', 14), entry('a#3', 90), entry('a#4', 90, { labels: ['Backlog'] })],
    authored: [
      entry('a!1', 6),
      entry('a!2', 7, { reviewers: ['teammate'] }),
      entry('a!3', 8, { draft: true }),
    ],
    toReview: [entry('a!4', 2), entry('a!5', 3), entry('a!6', 30, { draft: true })],
  });
  const desk = rig(loop, { accounts: { code }, settings: { excludeLabels: ['backlog'] } });

  const [item] = (await desk.run()).items;

  expect(texts(item, 'Your idle issues')).toEqual([
    'a#3 Title: Idle for 90 days.',
    'a#2 Title: Idle for 14 days.',
  ]);
  expect(texts(item, 'Your idle merge requests')).toEqual([
    'a!3 Title: Idle for 8 days. It is still a draft.',
    'a!2 Title: Idle for 7 days. Its reviewers: teammate.',
  ]);
  expect(texts(item, 'Reviews waiting for you')).toEqual(['a!5 Title: Idle for 3 days. By teammate.']);
  expect(item).toMatchObject({ summary: '5 items are idle.', proposals: [] });
  expect(desk.asked).toEqual([]);
});

test('G11: a confidential issue gives only its reference', async () => {
  const secret = entry('a#1', 20, { confidential: true, title: 'Leak', url: 'https://code.example/leak' });
  const [item] = (await rig(loop, { accounts: { code: codeHostWith({ issues: [secret] }) } }).run()).items;
  expect(linesUnder(item, 'Your idle issues')).toEqual([{ text: 'a#1', detail: 'Idle for 20 days.' }]);
});

test('a long list is cut, and says by how much', async () => {
  const issues = Array.from({ length: 40 }, (_, index) => entry(`a#${index}`, 20));
  const [item] = (await rig(loop, { accounts: { code: codeHostWith({ issues }) } }).run()).items;
  expect(linesUnder(item, 'Your idle issues').slice(25)).toEqual([{ text: 'And 15 more' }]);
});

test('an account that fails is named, and "nothing is idle" is not claimed for it', async () => {
  const accounts = { code: codeHostWith({}), work: brokenCodeHost('unreachable') };
  const [item] = (await rig(loop, { accounts }).run()).items;
  expect(item.summary).toBe('Nothing is idle in what could be read.');
  expect(texts(item, 'Could not read')).toEqual(['work: It did not answer.']);
});

test('when no account answers there is no brief, and the run waits', async () => {
  const result = await rig(loop, { accounts: { work: brokenCodeHost('unreachable') } }).run();
  expect(result).toMatchObject({ items: [], problem: { kind: 'unreachable' } });
});

test('a run on one address is refused, and sends no brief', async () => {
  const desk = rig(loop, { accounts: { code: codeHostWith({ issues: [entry('a#1', 90)] }) } });
  expect(await desk.run({ only: entry('a#1').url })).toMatchObject({
    items: [],
    problem: { kind: 'invalid' },
  });
});
