import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { DAY, instant, MINUTE } from '../../core/basics.ts';
import { openDatabase } from '../ledger/database.ts';
import { versionOf } from '../ledger/inspect.ts';
import { MIGRATIONS } from '../ledger/migrations.ts';
import { engineWithLoop, TOKEN } from '../testing/engine.ts';
import { answer, issue } from '../testing/worker.ts';
import { damageTable, fillUp, scribble } from './testing/harm.ts';
import { kept } from './testing/kept.ts';

const keptLoop = async () => kept(await engineWithLoop({ schedule: '0 0 29 2 *' }));
const troubles = (app) => app.notices.filter(({ title }) => title === 'Loop X has stopped working');

test('a backup is made each day by itself, is private, and five days are kept', async () => {
  const app = await keptLoop();
  const days = async () => (await app.api('backup.list', {})).map(({ takenAt }) => takenAt.slice(8, 10));
  await app.pass(6 * MINUTE);
  await vi.waitFor(async () => expect(await days()).toEqual(['04']), 20_000);
  await app.pass(120 * MINUTE);
  // It takes its turn after any backup that is under way.
  await app.api('backup.now', {});
  expect(await days()).toEqual(['04', '04']);

  app.clock.jumpTo(instant(app.clock.now() + DAY));
  await app.pass(0);
  await vi.waitFor(async () => expect(await days()).toContain('05'), 20_000);
  for (const later of [DAY, DAY, DAY, DAY, 0, 0, 0]) {
    app.clock.jumpTo(instant(app.clock.now() + later));
    await app.api('backup.now', {});
  }
  expect(await days()).toEqual(['09', '09', '09', '08', '07', '06', '05']);

  const [{ id }] = await app.api('backup.list', {});
  expect(readdirSync(app.path('backups', id))).toEqual(['ledger.db', 'loops.json']);
  expect(statSync(app.path('backups', id, 'ledger.db')).mode & 0o077).toBe(0);
  expect(readFileSync(app.path('backups', id, 'ledger.db')).includes(TOKEN)).toBe(false);
});

test('a backup that cannot be made raises an alert, which the next good one clears', async () => {
  const app = await keptLoop();
  writeFileSync(app.path('backups'), 'in the way');
  await expect(app.api('backup.now', {})).rejects.toThrow('No backup could be made');
  expect(await app.alerts()).toEqual([expect.stringContaining('No backup could be made')]);
  rmSync(app.path('backups'));
  await app.api('backup.now', {});
  expect(await app.alerts()).toEqual([]);
});

test.each([
  ['overwritten', (path) => scribble(path), 'is damaged'],
  ['cut to nothing', (path) => writeFileSync(path, ''), 'gone or empty'],
])(
  'a ledger that is %s stops the start, and the newest sound backup brings it back',
  async (_, harm, said) => {
    const app = await keptLoop();
    mkdirSync(app.path('instructions'));
    writeFileSync(app.path('instructions/global.md'), 'Then.');
    const good = await app.api('backup.now', {});
    const bad = await app.api('backup.now', {});
    await app.addLoop({ id: 'later' });
    writeFileSync(app.path('instructions/global.md'), 'Since.');
    await app.stop();
    scribble(app.path('backups', bad.id, 'ledger.db'), 20 * 4096);
    harm(app.path('ledger.db'));
    const harmed = readFileSync(app.path('ledger.db'));

    await app.start();
    expect(await app.alerts()).toEqual([expect.stringContaining(said)]);
    expect(troubles(app)).toHaveLength(1);
    await expect(app.api('run.start', { loop: 'issues' })).rejects.toThrow('loopx backup restore');
    await expect(app.api('backup.now', {})).rejects.toThrow(said);
    await expect(app.api('backup.restore', { id: bad.id })).rejects.toThrow('damaged too');
    await expect(app.api('backup.restore', { id: '..' })).rejects.toThrow('no backup named');

    const { backup, keptIn } = await app.api('backup.restore', {});
    expect(backup).toEqual(good);
    expect(await app.api('status', {})).toMatchObject({ paused: true, loops: [{ id: 'issues' }] });
    expect(readFileSync(app.path('instructions/global.md'), 'utf8')).toBe('Then.');
    expect(readFileSync(join(keptIn, 'ledger.db')).equals(harmed)).toBe(true);
    expect(readFileSync(join(keptIn, 'loops.json'), 'utf8')).toContain('later');
    expect(readFileSync(join(keptIn, 'instructions/global.md'), 'utf8')).toBe('Since.');
    expect((await app.api('account.test', { id: 'code' })).identity).toBeDefined();
  },
);

test('a backup from a clock that was ahead stops no other, and does not pass for the newest', async () => {
  const app = await keptLoop();
  app.clock.shift(400 * DAY);
  await app.api('backup.now', {});
  app.clock.shift(-400 * DAY);
  await app.addLoop({ id: 'later' });
  await app.pass(6 * MINUTE);
  await app.api('backup.restore', {});
  expect((await app.api('loop.list', {})).map(({ id }) => id)).toEqual(['issues', 'later']);
});

test('a newer version’s ledger is left alone, and a restore goes back to the copy that it made first', async () => {
  const app = await keptLoop();
  const { id } = await app.api('backup.now', {});
  await app.run();
  await app.stop();
  for (const path of [app.path('ledger.db'), app.path('backups', id, 'ledger.db')])
    openDatabase(path, [...MIGRATIONS, 'CREATE TABLE newer (doc)']).close();

  await app.start();
  await expect(app.api('run.list', {})).rejects.toThrow(/newer Loop X.*Install.*backup restore/);
  expect(await app.api('backup.list', {})).toMatchObject([{ id: expect.not.stringMatching(id) }]);
  const { keptIn } = await app.api('backup.restore', {});
  expect(await app.api('status', {})).toMatchObject({ paused: true });
  expect(await app.runs()).toHaveLength(1);
  expect(versionOf(join(keptIn, 'ledger.db'))).toBe(MIGRATIONS.length + 1);
});

test('with no backup, a damaged ledger stays where it is and the owner is told how to start afresh', async () => {
  const app = await keptLoop();
  await app.stop();
  scribble(app.path('ledger.db'));
  await app.start();
  await expect(app.api('backup.restore', {})).rejects.toThrow('To start afresh');
  expect(existsSync(app.path('ledger.db'))).toBe(true);
});

test('damage in mid-run stops all work, is told once, and lets no write out', async () => {
  const app = await keptLoop();
  await app.api('backup.now', {});
  app.world.issues = [issue(1), issue(2)];
  app.world.work = () => (damageTable(app.db(), 'effects'), answer());
  await app.api('run.start', { loop: 'issues' });
  await app.pass(30 * MINUTE);
  expect(app.world.worked).toEqual(['app#1']);
  expect(app.world.written).toEqual([]);
  expect(app.workers.filter((worker) => worker.isAlive())).toEqual([]);
  expect(troubles(app)).toHaveLength(1);
  expect((await app.alerts())[0]).toContain('is damaged');
  expect(await app.api('doctor', {})).toMatchObject({ ok: false, checks: [{ name: 'Ledger' }] });
  await expect(app.api('pause', {})).rejects.toThrow('is damaged');

  app.world.work = () => answer();
  await app.api('backup.restore', {});
  await app.pass(2 * MINUTE);
  await app.run();
  expect(app.world.writtenKinds()).toHaveLength(2);
});

test('damage that no query meets is found by the backup, which keeps the good ones', async () => {
  const app = await keptLoop();
  const good = await app.api('backup.now', {});
  damageTable(app.db(), 'lessons');
  expect(await app.alerts()).toEqual([]);
  await expect(app.api('backup.now', {})).rejects.toThrow('is damaged');
  expect(await app.api('backup.list', {})).toEqual([good]);
  expect(await app.alerts()).toEqual([expect.stringContaining('is damaged')]);
});

test.each([
  ['a query', 'run.list'],
  ['the backup', 'backup.now'],
])('garbage inside a row, which SQLite takes for sound, is damage when %s meets it', async (_, call) => {
  const app = await keptLoop();
  await app.run();
  await app.stop();
  const bytes = readFileSync(app.path('ledger.db'), 'latin1');
  writeFileSync(app.path('ledger.db'), bytes.replaceAll('"trigger":', '\0'.repeat(10)), 'latin1');
  await app.start();
  await expect(app.api(call, {})).rejects.toThrow('is damaged');
  expect(troubles(app)).toHaveLength(1);
});

test.each([
  ['an item is committed', 'work', 0],
  ['a write is started', 'effects.perform', 0],
  ['a write is settled', 'write', 1],
])(
  'a database that fills up before %s sends nothing unrecorded, and goes on once it has room',
  async (_, at, sent) => {
    const app = await keptLoop();
    const { world } = app;
    const holder = at in world ? world : world.jobs;
    const original = holder[at];
    let makeRoom;
    holder[at] = (...args) => {
      makeRoom ??= fillUp(app.db(), ['effects']);
      return original(...args);
    };
    world.issues = [issue(1)];
    await app.api('run.start', { loop: 'issues' });
    await app.pass(4 * MINUTE);
    expect(world.writtenKinds()).toHaveLength(sent);
    expect((await app.alerts())[0]).toContain('The disk is full');
    expect(troubles(app)).toHaveLength(1);

    makeRoom();
    await app.pass(10 * MINUTE);
    expect(world.writtenKinds()).toEqual(['issue.comment']);
    expect((await app.runs()).map(({ status }) => status)).toEqual(['done']);
    expect(await app.alerts()).toEqual([]);
  },
);

test('a write whose answer a full disk lost is looked up, even if the loop has given up its account since', async () => {
  const app = await keptLoop();
  await app.api('account.add', { id: 'other', type: 'gitlab', settings: {}, secret: TOKEN });
  let makeRoom;
  app.world.write = (_deed, store) => {
    makeRoom ??= fillUp(app.db(), ['effects']);
    store();
  };
  app.world.issues = [issue(1)];
  const { id } = await app.api('run.start', { loop: 'issues' });
  await app.pass(0);

  makeRoom();
  await app.api('loop.update', { id: 'issues', kind: 'issues', use: ['other'], schedule: '0 0 29 2 *' });
  await app.pass(10 * MINUTE);
  expect((await app.api('run.show', { id })).items).toMatchObject([{ effects: [{ status: 'done' }] }]);
  expect(await app.api('review.list', {})).toEqual([]);
  expect(app.world.writtenKinds()).toEqual(['issue.comment']);
});

// Every write to this device fails as on a full disk.
test.runIf(existsSync('/dev/full'))(
  'a save on a full disk says so, changes nothing and leaves no draft',
  async () => {
    const app = await keptLoop();
    const before = readFileSync(app.path('loops.json'), 'utf8');
    symlinkSync('/dev/full', app.path(`loops.json.${process.pid}.tmp`));
    await expect(app.addLoop({ id: 'second' })).rejects.toThrow(
      /The disk is full, so .*loops.json was not saved/,
    );
    expect(readFileSync(app.path('loops.json'), 'utf8')).toBe(before);
    expect(readdirSync(app.path()).filter((name) => name.endsWith('.tmp'))).toEqual([]);
    await app.addLoop({ id: 'second' });
  },
);
