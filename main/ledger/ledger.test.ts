import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { DAY, instant } from '../../core/basics.ts';
import { engineWithLoop, scratchFolder } from '../testing/engine.ts';
import { answer, issue } from '../testing/worker.ts';
import { openDatabase } from './database.ts';

const FIRST = 'CREATE TABLE a (x); INSERT INTO a VALUES (1)';

test('each migration has a backup before it, and one that fails changes nothing', () => {
  const folder = scratchFolder();
  const path = join(folder, 'ledger.db');
  const good = [FIRST, 'UPDATE a SET x = 2'];
  openDatabase(path, [FIRST]).close();
  expect(() => openDatabase(path, [...good, 'UPDATE a SET x = 3; nonsense'])).toThrow('cannot be opened');

  const valueIn = (db) => [db.prepare('SELECT x FROM a').pluck().get(), db.close()][0];
  expect(readdirSync(join(folder, 'backups'))).toEqual(['ledger-v1.db', 'ledger-v2.db']);
  expect(valueIn(new Sqlite(join(folder, 'backups/ledger-v1.db')))).toBe(1);
  expect(valueIn(openDatabase(path, good))).toBe(2);
});

test.each([
  ['newer', (path) => openDatabase(path, [FIRST, 'SELECT 1']).close(), 'newer Loop X'],
  ['damaged', (path) => writeFileSync(path, 'not a database'.repeat(100)), 'is damaged'],
])('a %s file is refused and left as it is', (_name, make, message) => {
  const path = join(scratchFolder(), 'ledger.db');
  make(path);
  const before = readFileSync(path);
  expect(() => openDatabase(path, [FIRST])).toThrow(message);
  expect(readFileSync(path)).toEqual(before);
});

test('search finds two-character Chinese words and takes its input as text, and lists page', async () => {
  const app = await engineWithLoop();
  const runs = [];
  for (const [number, title] of ['修复登录页面的错误', 'Über 100% CPU', 'Other'].entries()) {
    app.world.issues = [issue(number, { title })];
    runs.push((await app.run()).id);
  }
  const list = async (query) => (await app.api('run.list', query)).map(({ id }) => runs.indexOf(id));
  expect(await list({ search: '登录' })).toEqual([0]);
  expect(await list({ search: 'cpu über' })).toEqual([1]);
  expect(await list({ search: '%' })).toEqual([1]);
  expect(await list({ search: `' OR "` })).toEqual([]);
  expect(await list({ before: runs[2], limit: 1 })).toEqual([1]);
  expect(await list({ status: ['failed'] })).toEqual([]);
});

test('retention removes old runs, but never what was handled or what awaits review', async () => {
  const app = await engineWithLoop({ schedule: '0 0 1 1 *' });
  app.world.issues = [issue(1)];
  await app.run();
  app.world.issues = [issue(1), issue(2)];
  app.world.work = () => answer('Held.');
  const held = await app.run('issues', { rehearse: true });

  app.clock.jumpTo(instant(app.clock.now() + 200 * DAY));
  await app.power('unlock');
  expect((await app.runs()).map(({ id }) => id)).toEqual([held.id]);
  expect((await app.api('review.approve', (await app.api('review.list', {}))[0])).status).toBe('done');
  expect((await app.run()).reason).toBe('Nothing new.');
});
