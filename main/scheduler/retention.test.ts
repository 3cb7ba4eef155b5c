import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { DAY, instant, MINUTE } from '../../core/basics.ts';
import { openLedger } from '../ledger/index.ts';
import { engineWithLoop, scratchFolder } from '../testing/engine.ts';
import { answer, issue } from '../testing/worker.ts';

function rowCounts(app) {
  const db = new Sqlite(app.path('ledger.db'), { readonly: true });
  const tables = db.prepare("SELECT name FROM sqlite_schema WHERE type = 'table'").pluck().all();
  const counts = tables.map((name) => [
    name,
    db
      .prepare(`SELECT count(*) FROM ${String(name)}`)
      .pluck()
      .get(),
  ]);
  db.close();
  return Object.fromEntries(counts);
}

async function skipDays(app, days) {
  app.clock.jumpTo(instant(app.clock.now() + days * DAY));
  await app.pass(MINUTE);
}

async function withMail(accounts) {
  const app = await engineWithLoop({ schedule: '0 0 29 2 *' }, { now: '2028-03-01T09:00:00Z' });
  for (const id of accounts) {
    const settings = { host: 'mail.example', address: `${id}@mail.example` };
    await app.api('account.add', { id, type: 'imap', settings, secret: 'a made-up password' });
  }
  await app.addLoop({ id: 'mail', kind: 'inbox', use: accounts, schedule: '0 0 29 2 *' });
  app.world.work = () => ({ outcome: 'labelled', summary: 'Sorted.' });
  return app;
}

test('every table levels off under mail that never stops, and a message that is still listed is not done again', async () => {
  const app = await withMail(['work']);
  const counts = [];
  for (let month = 0; month < 24; month++) {
    app.world.issues = ['old', `${month}a`, `${month}b`].map((id) => issue(1, { key: `work/${id}` }));
    await app.run('mail');
    await skipDays(app, 30);
    counts.push(rowCounts(app));
  }
  expect(counts[23]).toEqual(counts[16]);
  expect(app.world.worked).toHaveLength(1 + 24 * 2);
});

test('a mailbox that was not read for a year forgets nothing', async () => {
  const app = await withMail(['work', 'home']);
  for (const key of ['home/1', 'work/1', 'work/2', 'home/1']) {
    app.world.issues = [issue(1, { key })];
    await app.run('mail');
    await skipDays(app, 1);
    await skipDays(app, 180);
  }
  expect(app.world.worked).toEqual(['home/1', 'work/1', 'work/2']);
});

test('a clock that was once a year ahead does not make new mail look old', async () => {
  const app = await withMail(['work']);
  for (const [days, key] of [
    [365, 'work/1'],
    [-365, 'work/2'],
    [1, 'work/2'],
  ] as const) {
    await skipDays(app, days);
    app.world.issues = [issue(1, { key })];
    await app.run('mail');
    await skipDays(app, 1);
  }
  expect(app.world.worked).toEqual(['work/1', 'work/2']);
});

test('an issue that comes back after years is not done again, though its summary has gone', async () => {
  const app = await engineWithLoop({ schedule: '0 0 29 2 *' }, { now: '2028-03-01T09:00:00Z' });
  app.world.work = (item) => answer('Yes.', { summary: `About ${item.key}.` });
  for (const number of [1, 2, 1]) {
    app.world.issues = [issue(number)];
    await app.run();
    await skipDays(app, 1);
    await skipDays(app, 400);
  }
  expect(app.world.worked).toEqual(['app#1', 'app#2']);
  await app.stop();
  const ledger = openLedger(app.path());
  expect(ledger.handled.history('issues', 'app#2')).toMatchObject([{ outcome: 'answered', summary: '' }]);
  ledger.close();
});

test('of a note for each meeting, those written last stay, and so does what the owner wrote', async () => {
  const app = await engineWithLoop({ schedule: '0 0 29 2 *' });
  await app.api('account.add', {
    id: 'diary',
    type: 'ics',
    settings: {},
    secret: 'https://calendar.example/own.ics',
  });
  await app.addLoop({ id: 'briefs', kind: 'meeting-prep', use: ['diary'], schedule: '0 0 29 2 *' });
  const ledger = openLedger(app.path());
  const oneOffs = Array.from({ length: 1000 }, (_, number) => `history/${number}`);
  ledger.transaction(() => {
    for (const name of ['owner/notes/0', 'history/weekly', ...oneOffs, 'history/weekly'])
      ledger.memory.put({ loop: 'briefs', name, value: 1 });
  });
  await skipDays(app, 1);
  const names = ['owner/notes/0', 'history/weekly', 'history/0', 'history/1'];
  expect(names.map((name) => ledger.memory.get('briefs', name))).toEqual([1, 1, undefined, 1]);
  ledger.close();
});

test('a goal’s timeline loses only entries that are both old and far from its end', () => {
  const ledger = openLedger(scratchFolder());
  for (const day of [1, 2, 3, 4, 5])
    ledger.goals.addEntry('busy', { kind: 'note', text: '', at: instant(day * DAY) });
  ledger.goals.addEntry('quiet', { kind: 'note', text: '', at: instant(0) });
  expect(ledger.goals.pruneEntries(instant(2 * DAY), 2, 100)).toBe(1);
  expect(ledger.goals.pruneEntries(instant(9 * DAY), 2, 100)).toBe(2);
  expect(ledger.goals.entries('busy', 9).map(({ seq }) => seq)).toEqual([4, 5]);
  expect(ledger.goals.entries('quiet', 9)).toHaveLength(1);
  ledger.close();
});
