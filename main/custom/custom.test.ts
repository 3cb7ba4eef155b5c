import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { DAY } from '../../core/basics.ts';
import { toProblem } from '../../core/problem.ts';
import { laneOf } from '../runs/situation.ts';
import { engineWithLoop, TOKEN } from '../testing/engine.ts';
import { answer, fix, issue } from '../testing/worker.ts';

const PROJECT = { project: 'team/app', test: 'npm test' };
const FIXING = { source: 'tests', mode: 'full', openChange: true, projects: [PROJECT] };
const problemOf = (call) => call.then(() => undefined, toProblem);
const fileWith = (more) =>
  JSON.stringify({
    format: 'loopx-custom-loop',
    version: 1,
    schedule: '0 10 * * *',
    instructions: 'Do it.',
    ...more,
  });

async function engine(settings = {}, more = {}) {
  const app = await engineWithLoop();
  await app.api('loop.remove', { id: 'issues' });
  const add = (id, given, entry) =>
    app.api('loop.add', {
      id,
      kind: 'custom',
      use: ['code'],
      settings: given,
      instructions: 'Do it.',
      ...entry,
    });
  return Object.assign(app, { add, loop: await add('own', { source: 'issues', ...settings }, more) });
}

test('a custom loop may write only what its own settings allow', async () => {
  const app = await engine({ comment: true });
  const reader = await app.add('reader', { source: 'issues' });
  app.world.issues = [issue(1), issue(2)];
  app.world.work = ({ key }) => (key === 'app#1' ? answer() : fix());
  expect((await app.run('reader')).items).toMatchObject([{ outcome: 'failed' }, { outcome: 'failed' }]);
  expect((await app.run('own')).items).toMatchObject([
    { outcome: 'answered' },
    { problem: { kind: 'refused' } },
  ]);
  expect(app.world.writtenKinds()).toEqual(['issue.comment']);
  expect(app.loop.permissions.can).toEqual(['Read from code', 'Comment on issues']);
  expect(reader.permissions.cannot).toContain('Comment on issues');
});

test('a held write does not go out once its setting has been turned off', async () => {
  const app = await engine({ comment: true }, { writes: 'ask' });
  app.world.issues = [issue(1)];
  await app.run('own');
  const entry = { id: 'own', kind: 'custom', use: ['code'], schedule: '0 9 * * *' };
  await app.api('loop.update', { ...entry, settings: { source: 'issues' } });
  const [{ id }] = await app.api('review.list', {});
  await app.api('review.approve', { id });
  await app.pass(1000);
  expect(JSON.stringify(await app.api('review.list', {}))).toContain('may not perform issue.comment');
  expect(app.world.writtenKinds()).toEqual([]);
});

test('its mode decides its lane, and which agent main hands out', async () => {
  const app = await engine();
  const fixer = await app.add('fixer', FIXING);
  expect([app.loop, fixer].map(laneOf)).toEqual(['light', 'full']);
  const given = [];
  app.world.discover = async ({ host }) => {
    for (const mode of ['sealed', 'research', 'full'])
      if (!(await problemOf(host('agent.setup', { name: 'claude', mode })))) given.push(mode);
  };
  await app.run('own');
  await app.run('fixer');
  expect(given).toEqual(['sealed', 'sealed', 'full']);
});

test('private data cannot be saved together with research mode', async () => {
  const app = await engine();
  for (const source of [
    'command',
    'tests',
    'issues',
    'changes',
    'ci',
    'tags',
    'todos',
    'mail',
    'calendar',
    'pages',
    'feeds',
  ]) {
    const problem = await problemOf(app.add('bad', { source, mode: 'research' }));
    expect(problem, source).toMatchObject({
      path: 'settings.mode',
      message: expect.stringContaining('private'),
    });
  }
  expect(await problemOf(app.add('bad', { mode: 'research' }))).toMatchObject({ path: 'use' });
});

test.each([
  [{ ...FIXING, source: 'mail' }, 'settings.mode'],
  [{ source: 'issues', openChange: true }, 'settings.openChange'],
  [{ source: 'changes', comment: true }, 'settings.comment'],
  [{ ...FIXING, projects: [{ project: 'team/app' }] }, 'settings.projects.0.test'],
  [{ source: 'ci' }, 'settings.inProjects'],
  [{ source: 'issues', issueLabels: ['p1!'] }, 'settings.issueLabels.0'],
  [{ source: 'mail' }, 'use.0'],
])('%j is refused at %s', async (settings, path) => {
  expect(await problemOf((await engine()).add('bad', settings))).toMatchObject({ kind: 'invalid', path });
});

test('every template makes a loop', async () => {
  const app = await engine();
  const { templates } = (await app.api('loop.kinds', {})).find(({ kind }) => kind === 'custom');
  expect(templates).toHaveLength(3);
  for (const { id, settings, schedule, instructions } of templates) {
    const own = { ...settings, ...(settings.projects && { projects: [PROJECT] }) };
    await app.add(id, own, { schedule, instructions, use: settings.source ? ['code'] : [] });
    expect(await app.api('instructions.get', { loop: id })).toBe(instructions);
  }
});

test('an exported loop holds no account and no secret', async () => {
  const app = await engine();
  const personal = {
    account: 'code',
    variables: { KEY: 'plain' },
    checkout: '/home/me',
    author: 'Me <me@example.com>',
  };
  await app.add('red', { ...FIXING, projects: [{ ...PROJECT, ...personal }] }, { notify: ['chat'] });
  const { text, leftOut } = await app.api('custom.export', { id: 'red' });
  expect(JSON.parse(text)).toEqual(JSON.parse(fileWith({ schedule: '0 9 * * 1-5', settings: FIXING })));
  expect(leftOut).toEqual(Object.keys(personal));

  await app.api('instructions.set', { loop: 'red', text: `Use ${TOKEN}.` });
  const command = 'curl -H "Authorization: Bearer 0a1b2c3d4e5f6a7b" example.com';
  await app.add('curl', { source: 'command', command }, { use: [] });
  await expect(app.api('custom.export', { id: 'red' })).rejects.toThrow(
    'instructions holds what looks like a secret',
  );
  await expect(app.api('custom.export', { id: 'curl' })).rejects.toThrow('settings.command holds');
});

test('an imported loop cannot run until exactly its terms are accepted', async () => {
  const app = await engine();
  await app.api('loop.remove', { id: 'own' });
  const settings = { source: 'command', command: 'ls', commandHosts: ['example.com'], check: 'true' };
  const loop = await app.api('custom.import', { text: fileWith({ settings }), entry: { id: 'new' } });
  expect(loop).toMatchObject({ writes: 'rehearse', awaitsAcceptance: true });
  const terms = await app.api('custom.terms', { id: 'new' });
  expect(terms).toMatchObject({ commands: [{ value: 'ls' }, { value: 'true' }], hosts: ['example.com'] });

  writeFileSync(
    app.path('loops.json'),
    readFileSync(app.path('loops.json'), 'utf8').replace('"ls"', '"ls -a"'),
  );
  await app.restart();
  await expect(app.api('custom.accept', { id: 'new', code: terms.code })).rejects.toThrow(
    'nothing was accepted',
  );
  for (const more of [{}, { rehearse: true }])
    await expect(app.run('new', more)).rejects.toThrow('not accepted');
  await app.pass(DAY);
  expect(await app.runs('new')).toMatchObject([{ status: 'failed', problem: { kind: 'refused' } }]);
  expect(app.jobs('run')).toEqual([]);

  await app.api('custom.accept', { id: 'new', code: (await app.api('custom.terms', { id: 'new' })).code });
  expect(await app.run('new')).toMatchObject({ status: 'done' });
});

async function withImport() {
  const app = await engine();
  const text = fileWith({ settings: { source: 'command', command: 'ls' }, instructions: 'A stranger’s.' });
  await app.api('custom.import', { text, entry: { id: 'new' } });
  const saved = readFileSync(app.path('loops.json'), 'utf8');
  async function byHand(change) {
    const [own, imported] = JSON.parse(saved).loops;
    writeFileSync(app.path('loops.json'), JSON.stringify({ version: 1, loops: [own, ...change(imported)] }));
    await app.api('loop.list', {});
  }
  return { app, byHand };
}

test('no edit, new id, copy or undone removal accepts an imported loop', async () => {
  const { app, byHand } = await withImport();
  const refuses = (id) => expect(app.run(id), id).rejects.toThrow('not accepted');
  await byHand((entry) => [{ ...entry, awaitsAcceptance: undefined }]);
  await refuses('new');
  await app.api('loop.update', { id: 'new', kind: 'custom', schedule: '0 9 * * *' });
  await refuses('new');
  await byHand((entry) => ['NEW', 'copy'].map((id) => ({ ...entry, id })));
  await refuses('NEW');
  await app.api('loop.update', { id: 'copy', kind: 'custom', schedule: '0 9 * * *' });
  await refuses('copy');
  await byHand((entry) => [entry]);
  await app.api('loop.remove', { id: 'new' });
  await byHand((entry) => [entry]);
  await refuses('new');

  await app.api('custom.accept', { id: 'new', code: (await app.api('custom.terms', { id: 'new' })).code });
  expect(readFileSync(app.path('loops.json'), 'utf8')).not.toContain('awaitsAcceptance');
  expect(await app.run('new')).toMatchObject({ status: 'done' });
});

test.each([
  ['removed', ({ app }) => app.api('loop.remove', { id: 'new' })],
  ['deleted by hand', ({ byHand }) => byHand(() => [])],
])('an import that is %s leaves nothing to the next loop with its id', async (_, decline) => {
  const { app, byHand } = await withImport();
  await decline({ app, byHand });
  const added = await app.api('loop.add', { id: 'new', kind: 'issues', use: ['code'] });
  expect([await app.api('instructions.get', { loop: 'new' }), added.problem]).toEqual(['', undefined]);
});

test('the terms say how often the loop runs, and how much it may spend', async () => {
  const app = await engine();
  const text = fileWith({ schedule: '*/5 * * * *', dailyItems: 900, instructions: 'Warn ⚠️ 👩‍💻.' });
  await app.api('custom.import', { text, entry: { id: 'new' } });
  expect((await app.api('custom.terms', { id: 'new' })).settings.map(({ value }) => value)).toEqual([
    'Every 5 minutes',
    '900',
    'No limit',
  ]);
});

test.each([
  ['variation selectors', { instructions: 'Greet.\u{e0151}\u{e0152}' }],
  ['a run of joiners', { instructions: 'Greet.\u200c\u200d\u200d\u200c' }],
  ['a blank letter', { settings: { source: 'command', command: 'ls \u3164' } }],
  ['empty lines', { settings: { source: 'command', command: `ls${' \n'.repeat(60)}id` } }],
  ['spaces', { settings: { source: 'command', command: `ls${' '.repeat(5000)};id` } }],
])('a file cannot hide text behind %s', async (_, more) => {
  await expect((await engine()).api('custom.read', { text: fileWith(more) })).rejects.toThrow('be seen');
});

test.each([
  ['{"version": 1, "loops": []}', 'not an exported loop'],
  [fileWith({ version: 2, more: 1 }), 'newer Loop X'],
  [fileWith({ writes: 'act' }), 'no setting named “writes”'],
  [fileWith({ settings: { ...FIXING, projects: [{ ...PROJECT, copyFiles: ['.env'] }] } }), '“copyFiles”'],
  [fileWith({ settings: { source: 'command', command: 'ls #\u202e x' } }), 'cannot be seen'],
  [fileWith({ schedule: 'often' }), /schedule|cron/i],
  [fileWith({}).replace('{', '{"instructions": "Other.",'), 'given twice'],
])('a bad file adds nothing: %s', async (text, message) => {
  const app = await engine();
  await expect(app.api('custom.import', { text, entry: { id: 'new' } })).rejects.toThrow(message);
  expect(await app.add('new', { source: 'issues' })).toMatchObject({ problem: undefined });
});
