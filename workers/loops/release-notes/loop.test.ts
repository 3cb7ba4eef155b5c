import { expect, test } from 'vitest';
import { fail } from '../../../core/problem.ts';
import { linesUnder, rig } from '../../runtime/testing/rig.ts';
import { loop } from './loop.ts';
import { tagBefore } from './versions.ts';

const tag = (name) => ({ name, commit: `at-${name}`, url: `https://code.example/tags/${name}` });
const change = (number) => ({
  reference: `team/app!${number}`,
  url: `https://code.example/${number}`,
  title: `Change ${number}`,
  description: '',
});
const NOTES = { summary: 'Faster.', entries: [{ section: 'fixed', text: 'It starts.', sources: ['m1'] }] };

function project(names, { range = {}, answer = () => NOTES, tags: pattern } = {}) {
  const tags = names.map(tag);
  const compared = [];
  const commits = [{ id: 'abcdef0123456789', message: 'Start', url: 'https://code.example/c' }];
  const code = {
    type: 'gitlab',
    issues: { project: async (path) => ({ id: '7', path }) },
    tags: {
      list: async () => tags,
      async between(_, from, to) {
        compared.push(`${from} ${to}`);
        return { commits, changes: [change(1), change(2)], isCut: false, ...range };
      },
    },
  };
  const settings = { projects: [{ project: 'team/app', tags: pattern }] };
  const desk = rig(loop, { accounts: { code }, settings, answer });
  async function release(...more) {
    await desk.run();
    tags.push(...more.map(tag));
    return (await desk.run()).items;
  }
  return { ...desk, compared, release };
}

test('the first sight only sets a baseline, and each later tag gets notes once', async () => {
  const app = project(['v1.8.0', 'v1.9.0']);
  expect((await app.run()).items).toEqual([]);
  expect(app.asked).toEqual([]);

  const items = await app.release('v1.11.0', 'v1.10.0');

  expect(items.map(({ title }) => title)).toEqual(['team/app v1.10.0', 'team/app v1.11.0']);
  expect(app.compared).toEqual(['at-v1.9.0 at-v1.10.0', 'at-v1.10.0 at-v1.11.0']);
  expect(items.flatMap(({ proposals }) => proposals)).toEqual([]);
  expect((await app.run()).items).toEqual([]);
  expect(app.asked).toHaveLength(2);
});

test('links are put in by code, an invented entry is dropped, and no merge request is lost', async () => {
  const entries = [
    { section: 'added', text: 'See https://evil.example/x now', sources: ['c1', 'm1'] },
    { section: 'breaking', text: 'Invented', sources: ['m9'] },
  ];
  const app = project(['v1.0'], { answer: () => ({ summary: 'More.', entries }), range: { isCut: true } });

  const [item] = await app.release('v1.1');

  expect(item.briefing.sections.map(({ heading }) => heading)).toEqual(['New features', 'Also merged']);
  expect(linesUnder(item, 'New features')).toEqual([
    { text: 'See now', url: 'https://code.example/1', detail: 'team/app!1, abcdef01' },
  ]);
  expect(linesUnder(item, 'Also merged')).toMatchObject([{ text: 'Change 2' }]);
  expect(item.briefing.summary).toContain('cover a part');
  expect(app.events).toContainEqual(expect.objectContaining({ type: 'withheld', what: 'Invented' }));
  expect(app.asked[0].access).toEqual({ mode: 'sealed' });
});

test('an address that a hidden character splits does not come together in the notes', async () => {
  const summary = 'See https:/\u0000/evil.example\u0000/x now.';
  const app = project(['v1.0'], { answer: () => ({ ...NOTES, summary }) });
  const [item] = await app.release('v1.1');
  expect(item.briefing.summary).toBe('See now.');
});

test('a first version is told from the whole history, and a new way of naming from the highest version', async () => {
  const app = project([]);
  await app.release('v1.0');
  expect(await app.release('autumn', 'client@0.1')).toMatchObject([
    { outcome: 'briefed' },
    { outcome: 'briefed' },
  ]);
  expect(app.compared).toEqual(['undefined at-v1.0', 'at-v1.0 at-autumn', 'at-v1.0 at-client@0.1']);
});

test('an empty range and a tag outside the pattern cost no model call', async () => {
  const app = project(['app/v1.0'], { range: { commits: [] }, tags: 'app/v*' });
  const items = await app.release('app/v1.1', 'nightly-3');
  expect(items).toMatchObject([{ reference: 'app/v1.1', outcome: 'skipped' }]);
  expect(app.asked).toEqual([]);
});

test('a tag whose notes failed comes back', async () => {
  const answers = [() => fail('bad-answer', 'No.'), () => NOTES];
  const app = project(['v1.0'], { answer: () => answers.shift()() });
  expect(await app.release('v1.1')).toMatchObject([{ outcome: 'failed' }]);
  expect((await app.run()).items).toMatchObject([{ outcome: 'briefed' }]);
});

test('an old tag can be asked for by name', async () => {
  const app = project(['v1.0', 'v1.1']);
  expect((await app.run({ only: 'v1.1' })).items).toMatchObject([{ outcome: 'briefed' }]);
  expect((await app.run({ only: 'v9' })).problem.message).toContain('a tag named v9');
});

test.each([
  ['v1.4.1', 'v1.4.0'],
  ['v2.0.0', 'v1.10.0'],
  ['v2.0.0-rc.10', 'v2.0.0-rc.2'],
  ['v2.0.0-rc.1', 'v1.10.0'],
  ['2.1.0+build.5', 'v2.0.0'],
  ['s3-client@1.3.0', 's3-client@1.2.0'],
  ['release-2027-03-01', 'release-2027-02-11'],
  ['latest', undefined],
])('%s follows %s', (name, expected) => {
  const all = [
    'v1.4.0',
    'v1.10.0',
    'v2.0.0-rc.2',
    'v2.0.0',
    's3-client@1.2.0',
    'release-2027-02-11',
    'stable',
  ];
  expect(tagBefore(tag(name), all.map(tag))?.name).toBe(expected);
});
