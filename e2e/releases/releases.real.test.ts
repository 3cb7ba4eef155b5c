// `kept/` holds a data folder from each release, which is never edited. To add this version's:
//
//   KEEP_RELEASE=1 npm test -- e2e/releases
import { cpSync, existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { describe, expect, test } from 'vitest';
import { HOUR } from '../../core/basics.ts';
import { scriptGoalWorker } from '../../main/goals/testing/scripted.ts';
import { openLedger } from '../../main/ledger/index.ts';
import { openSettings } from '../../main/shell/stored-settings.ts';
import { scratchFolder, testEngine, TOKEN } from '../../main/testing/engine.ts';
import manifest from '../../package.json' with { type: 'json' };
import { keepRelease, recordOf } from './testing/keep.ts';
import { ISSUES, liveThroughMorning, VAULT_KEY } from './testing/morning.ts';
import { namesOffered } from './testing/offered.ts';

const KEPT = join(import.meta.dirname, 'kept');
const OWN = join(KEPT, manifest.version);

function emptyTables(dataFolder) {
  const db = new Sqlite(join(dataFolder, 'ledger.db'));
  const tables = db
    .pragma('table_list')
    .filter(({ name, type }) => type === 'table' && !name.startsWith('sqlite_'));
  const empty = tables.map(({ name }) => name).filter((name) => !db.prepare(`SELECT 1 FROM ${name}`).get());
  db.close();
  return empty;
}

async function open(release) {
  const dataFolder = scratchFolder();
  cpSync(join(KEPT, release, 'data'), dataFolder, { recursive: true });
  const record = recordOf(join(KEPT, release));
  const settings = openSettings(dataFolder);
  const app = await testEngine({
    now: record.now,
    dataFolder,
    vaultKey: VAULT_KEY,
    preferences: () => settings.preferences(),
  });
  return { app, record, settings };
}

test('this version has a kept data folder, and the morning that makes one leaves a row in every table', async () => {
  const folder = process.env.KEEP_RELEASE && !existsSync(OWN) ? OWN : scratchFolder();
  await keepRelease(await liveThroughMorning(), folder);
  // A start empties the list of running processes.
  expect(emptyTables(join(folder, 'data'))).toEqual(['processes']);
  expect(readdirSync(KEPT)).toContain(manifest.version);
});

describe.each(existsSync(KEPT) ? readdirSync(KEPT) : [])('what %s left', (release) => {
  test('opens whole, and every call gives at least what it gave then', async () => {
    const { app, record, settings } = await open(release);
    for (const { call, input, answer } of record.answers)
      expect({ call, answer: await app.api(call, input) }).toMatchObject({ call, answer });
    expect(settings.preferences()).toMatchObject({ reservePercent: 20, quietHours: { to: '23:59' } });
  });

  test('every command, flag, call and field is still offered', async () => {
    const { app, record } = await open(release);
    const today = new Set(await namesOffered(app));
    expect(record.offered.filter((name) => !today.has(name))).toEqual([]);
  });

  test('its secrets open', async () => {
    const { app } = await open(release);
    app.world.jobs['signIn.refresh'] = ({ refreshToken, clientSecret, scopes }) => {
      expect([refreshToken, clientSecret]).toEqual(['made-up-refresh-1', 'made-up-client-value-1']);
      return { accessToken: 'renewed', lifetime: HOUR, scopes };
    };
    const opened = [];
    app.world.jobs['account.peek'] = async ({ account }, { host }) => {
      opened.push(await host('secret', { account }));
      return { items: [], errors: [] };
    };
    for (const id of ['code', 'mail']) await app.api('account.peek', { id });
    expect(opened).toEqual([TOKEN, 'renewed']);
  });

  test('its work goes on: nothing is done again, and what waited is done once', async () => {
    const { app } = await open(release);
    const cardOf = async (kind) => (await app.api('review.list', {})).find((card) => card.kind === kind);
    app.world.issues = ISSUES;
    await app.api('review.approve', await cardOf('held'));
    await app.run('issues');
    expect([app.world.worked, app.world.writtenKinds()]).toEqual([[], ['issue.comment']]);

    const { steps } = scriptGoalWorker(app);
    await app.api('review.approve', await cardOf('gate'));
    await app.pass(HOUR);
    expect(steps.map(({ todo }) => todo.id)).toEqual(['sync', 'objective']);
    expect((await app.api('goal.show', { id: 'g' })).status).toBe('done');

    await app.api('assistant.confirm', (await app.api('assistant.cards', {}))[0]);
    const paused = (await app.api('loop.list', {})).filter((loop) => loop.paused).map(({ id }) => id);
    expect(paused).toEqual(expect.arrayContaining(['issues', 'rss']));
    await expect(app.run('custom')).rejects.toThrow('accept');

    await app.stop();
    const ledger = openLedger(app.path());
    expect([ledger.lessons.of('code/1'), ledger.memory.get('issues', 'seen')]).toEqual([
      ['Amounts are cents.'],
      1,
    ]);
    ledger.close();
  });
});
