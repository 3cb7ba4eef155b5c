import { appendFileSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { IMPORT_OFFER } from '../../core/api/moving-in.ts';
import { allowListed } from '../../core/environment.ts';
import { cronOf } from '../../core/moving-in/schedule.ts';
import { kept } from '../backups/testing/kept.ts';
import { openLedger } from '../ledger/index.ts';
import { engineWithLoop, scratchFolder, testEngine, TOKEN } from '../testing/engine.ts';
import { OLD_FILES, OLD_TOKEN, OLD_WEBHOOK, writePythonEdition } from './testing/python-home.ts';

const PYTHON = { from: 'python' };

async function oldHome() {
  const [dataFolder, HOME] = [scratchFolder(), scratchFolder()];
  writePythonEdition(dataFolder, HOME);
  return testEngine({ dataFolder, environment: async () => ({ HOME }) });
}
async function move(app, source, more = {}) {
  const { code } = await app.api('move.preview', { source });
  return app.api('move.apply', { source, code, ...more });
}
const oldTexts = (app) => Object.keys(OLD_FILES).map((name) => readFileSync(app.path(name), 'utf8'));
const byId = (list) => Object.fromEntries(list.map((one) => [one.id, one]));

test('the Python edition’s files are never written to, whether the import is declined or made', async () => {
  const app = await oldHome();
  const before = oldTexts(app);
  expect(JSON.parse(before[0])).toEqual(OLD_FILES['loops.json']);
  expect((await app.api('status', {})).alerts.map(({ key }) => key)).toEqual([IMPORT_OFFER]);
  await app.api('alert.dismiss', { key: IMPORT_OFFER });
  await app.api('loop.add', { id: 'own', kind: 'daily-digest' });
  await app.restart();
  expect(await app.api('status', {})).toMatchObject({ alerts: [], loops: [{ id: 'own' }] });
  await move(app, PYTHON);
  expect(await app.api('loop.list', {})).toHaveLength(11);
  expect(oldTexts(app)).toEqual(before);
});

test('a backup holds the loops that moved in, and its restore leaves the Python edition’s files alone', async () => {
  const app = await kept(await oldHome());
  await move(app, PYTHON);
  const loops = readFileSync(app.path('loops.v1.json'), 'utf8');
  await app.api('backup.now', {});
  await app.api('loop.remove', { id: 'gitlab-loop' });
  for (const name of Object.keys(OLD_FILES)) appendFileSync(app.path(name), '\n');
  const since = oldTexts(app);
  await app.api('backup.restore', {});
  expect(readFileSync(app.path('loops.v1.json'), 'utf8')).toBe(loops);
  expect(readFileSync(app.path('instructions/loops/gitlab-loop.md'), 'utf8')).toBe('Mind the changelog.\n');
  expect(oldTexts(app)).toEqual(since);
});

test('the import looks where LOOP_ENGINEERING_HOME points', async () => {
  const [LOOP_ENGINEERING_HOME, HOME] = [scratchFolder(), scratchFolder()];
  const app = await testEngine({ environment: async () => allowListed({ HOME, LOOP_ENGINEERING_HOME }) });
  await expect(move(app, PYTHON)).rejects.toThrow('holds no files of the Python edition');
  writePythonEdition(LOOP_ENGINEERING_HOME, HOME);
  await move(app, PYTHON);
  expect(await app.api('loop.list', {})).toHaveLength(10);
});

test('every loop moves in paused, and a second import adds nothing', async () => {
  const app = await oldHome();
  const { items, warnings, signIns } = await move(app, PYTHON);
  const loops = await app.api('loop.list', {});
  expect(loops.filter(({ paused, problem }) => paused && !problem)).toHaveLength(10);
  expect(byId(loops)).toMatchObject({
    'gitlab-loop': {
      schedule: '0 10 * * 1-5',
      writes: 'ask',
      agent: 'codex',
      notify: ['slack-default'],
      settings: {
        projects: [
          { project: 'team/web', account: 'work', test: 'CI=1 npm test || true' },
          { project: 'API', account: 'jira', repository: 'team/api', repositoryAccount: 'hub' },
        ],
      },
    },
    inbox: { settings: { exclude: ['bank.test'], categories: ['Urgent: Today', 'FYI: The rest'] } },
    meetings: { settings: { minutesBefore: 30 } },
    releases: { settings: { projects: [{ project: 'team/web', account: 'work' }] } },
    stale: { settings: { issueDays: 21, changeDays: 21, reviewDays: 5 } },
  });
  expect(readFileSync(app.path('instructions/loops/gitlab-loop.md'), 'utf8')).toBe('Mind the changelog.\n');
  expect(items.filter(({ outcome }) => outcome === 'left-out').map(({ name }) => name)).toEqual([
    'connectors.json: linkedin',
    'inboxes.json: template',
    'projects.json: sample',
    'loops.json: linkedin',
    expect.stringContaining('timeout_seconds'),
  ]);
  expect(warnings[0].command).toContain('launchctl bootout gui/$(id -u)/com.hermes.loop-engineering;');
  expect(signIns).toContainEqual({
    name: 'mail-work',
    account: 'mail-work',
    how: 'Sign in as me@corp.test.',
  });
  expect((await move(app, PYTHON)).backup).toBeUndefined();
  expect(await app.api('loop.list', {})).toEqual(loops);
});

test('a plaintext secret reaches the vault only when asked, and nothing else ever', async () => {
  const app = await oldHome();
  const withSecret = async () =>
    (await app.api('account.list', {}))
      .filter((one) => one.hasSecret)
      .map(({ id }) => id)
      .toSorted();
  const results = [await move(app, PYTHON)];
  expect(await withSecret()).toEqual([]);
  results.push(await move(app, PYTHON, { copySecrets: true }));
  expect(await withSecret()).toEqual(['slack-default', 'work']);
  const written = readdirSync(app.path(), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((path) => path !== app.path('instructions.md'));
  expect(written).toContain(join(results[0].backup, 'python', 'instructions.md'));
  const all = JSON.stringify(results) + written.map((path) => readFileSync(path, 'latin1')).join('');
  expect([OLD_TOKEN, OLD_WEBHOOK].filter((secret) => all.includes(secret))).toEqual([]);
});

test('a bundle becomes an account of its own, and an OAuth client moves in only with its secret', async () => {
  const app = await oldHome();
  const { HOME } = await app.platform.environment();
  const save = (path, value) => writeFileSync(path, JSON.stringify(value));
  save(join(HOME, '.gitlab/config.json'), {
    instances: { work: { url: 'https://git.corp.test', token: OLD_TOKEN } },
    bundles: { bot: { instance: 'work', token: `${OLD_TOKEN}-bot` } },
    projects: { web: { bundle: 'bot' } },
  });
  save(join(HOME, '.slack/config.json'), {
    webhook_url: OLD_WEBHOOK,
    bundle_webhooks: { ops: `${OLD_WEBHOOK}2` },
  });
  save(app.path('topics.json'), [
    { name: 'rust', brief: 'Releases', slack_bundle: null },
    { name: 'cves', brief: 'Advisories', slack_bundle: 'ops' },
  ]);
  save(app.path('connectors.json'), [
    { id: 'hub', type: 'github', settings: { api_url: 'https://api.corp.test/api/v3' } },
  ]);
  save(app.path('mail_oauth.json'), {
    google: { client_id: '1-a.apps.googleusercontent.com', client_secret: `${OLD_TOKEN}-client` },
    microsoft: { client_id: '11111111-2222-4333-8444-555555555555' },
  });
  const clients = async () =>
    (await app.api('signIn.providers', {}))
      .filter(({ settings }) => settings)
      .map(({ provider }) => provider);

  await move(app, PYTHON);
  expect(await clients()).toEqual(['microsoft']);
  await move(app, PYTHON, { copySecrets: true });
  expect(await clients()).toEqual(['google', 'microsoft']);
  expect(byId(await app.api('loop.list', {}))).toMatchObject({
    'gitlab-loop': { settings: { projects: [{ project: 'team/web', account: 'gitlab-bot' }] } },
    'topic-monitor': { notify: ['slack-default'], settings: { topics: [{ name: 'rust' }] } },
    'topic-monitor-ops': { notify: ['slack-ops'], settings: { topics: [{ name: 'cves' }] } },
  });
  expect(byId(await app.api('account.list', {})).hub.settings.url).toBe('https://api.corp.test');
  await app.api('account.test', { id: 'gitlab-bot' });
  expect(app.jobs('account.test').at(-1).briefing.grant.accounts).toMatchObject([
    { id: 'gitlab-bot', settings: { url: 'https://git.corp.test' } },
  ]);
});

test('the doctor goes on warning of the old launchd job after the import', async () => {
  const app = await oldHome();
  await move(app, PYTHON);
  expect((await app.api('doctor', {})).checks).toContainEqual(
    expect.objectContaining({ status: 'warning', fix: expect.stringContaining('launchctl bootout') }),
  );
});

test('a restored custom loop cannot run until its own terms are accepted', async () => {
  const old = await engineWithLoop();
  const own = { id: 'own', kind: 'custom', use: ['code'], settings: { source: 'issues' } };
  await old.api('loop.add', { ...own, instructions: 'Sum it up.' });
  const app = await testEngine();
  await move(
    app,
    { from: 'export', text: (await old.api('move.export', {})).text },
    { acceptCommands: true },
  );
  await app.api('resume', { loop: 'own' });
  await expect(app.run('own')).rejects.toThrow('accept');
  expect((await app.api('custom.terms', { id: 'own' })).instructions).toBe('Sum it up.');
});

test('an import that cannot be saved, or that differs from its preview, adds nothing', async () => {
  const app = await oldHome();
  const { code } = await app.api('move.preview', { source: PYTHON });
  writeFileSync(app.path('topics.json'), '[]');
  await expect(app.api('move.apply', { source: PYTHON, code })).rejects.toThrow('since the preview');
  mkdirSync(app.path('loops.v1.json.moving-in'));
  await expect(move(app, PYTHON, { copySecrets: true })).rejects.toThrow();
  expect([await app.api('account.list', {}), await app.api('loop.list', {})]).toEqual([[], []]);
  expect(readdirSync(app.path('instructions/loops'))).toEqual([]);
});

test('a damaged loops.json is named, not passed over', async () => {
  const app = await oldHome();
  writeFileSync(app.path('loops.json'), `~~~json\n${JSON.stringify(OLD_FILES['loops.json'])}`);
  await expect(move(app, PYTHON)).rejects.toThrow('loops.json, line 1');
});

test('an import that is killed after its commit is finished at the next start', async () => {
  const app = await oldHome();
  await move(app, PYTHON);
  await app.stop();
  // As the kill would leave it: committed, with the loops still beside their place.
  const path = app.path('loops.v1.json');
  renameSync(path, `${path}.moving-in`);
  const ledger = openLedger(app.path());
  ledger.state.set('staged-files', JSON.stringify([{ path, before: '' }]));
  ledger.state.set('last-good-loops', '{"version": 1, "loops": []}');
  ledger.close();
  await app.start();
  expect((await app.api('loop.list', {})).filter(({ paused }) => paused)).toHaveLength(10);
});

test.each([
  [{ weekdays: 'all', hour: 9, minute: 5 }, '5 9 * * *'],
  [{ frequency: 'weekly', weekdays: [6, 7], hour: 9, minute: 0 }, '0 9 * * 0,6'],
  [{ frequency: 'monthly', day: 31, hour: 9, minute: 0 }, '0 9 L * *'],
  [{ frequency: 'hourly', interval_hours: 24 }, '0 0 * * *'],
  [{ frequency: 'hourly', interval_minutes: 45 }, '*/30 * * * *'],
  [{ frequency: 'daily', hour: 25, minute: 0 }, undefined],
])('the schedule %j becomes %s', (schedule, cron) => expect(cronOf(schedule)?.cron).toBe(cron));

test('an export holds no secret, and its restore needs its commands accepted and replaces nothing', async () => {
  const project = {
    project: 'team/web',
    test: 'API_TOKEN=canary1 npm test',
    variables: { DB: 'canary2' },
    mcpServers: { docs: 'https://mcp.test/canary3a8f7d6e5c4b3a2f/sse' },
  };
  const old = await engineWithLoop({ settings: { projects: [project] } });
  const urls = ['https://a.test/feed', 'https://b.test/feed?token=canary4'];
  await old.api('account.add', { id: 'news', type: 'rss', settings: { urls } });
  await old.api('agent.set', { name: 'claude', model: 'small', env: { KEY: 'canary5-value' } });
  writeFileSync(
    old.path('loops.json'),
    readFileSync(old.path('loops.json'), 'utf8').replace('npm test', `npm test ${TOKEN}`),
  );
  Object.assign(old.preferences, { reservePercent: 30, appearance: 'dark' });
  const { text } = await old.api('move.export', {});
  expect(text).not.toMatch(new RegExp(`canary|hooks\\.slack|${TOKEN}`));

  const app = await testEngine();
  app.preferences.appearance = 'light';
  const source = { from: 'export', text };
  await expect(move(app, source)).rejects.toThrow('not accepted');
  const { signIns } = await move(app, source, { acceptCommands: true });
  expect(await app.api('loop.list', {})).toMatchObject([{ id: 'issues', paused: true }]);
  expect(byId(await app.api('account.list', {})).news.settings.urls).toEqual([urls[0]]);
  expect(app.preferences).toMatchObject({ reservePercent: 30, appearance: 'light' });
  expect(signIns.map(({ name }) => name)).toEqual(
    expect.arrayContaining(['code', 'chat', 'Claude Code', 'issues: settings.projects.0.variables.DB']),
  );
  expect((await move(old, source)).backup).toBeUndefined();
});

test('a configuration that is too large to export can still have more moved in', async () => {
  const app = await oldHome();
  mkdirSync(app.path('instructions', 'loops'), { recursive: true });
  for (let number = 0; number < 7; number++) {
    await app.api('loop.add', { id: `long-${number}`, kind: 'daily-digest' });
    writeFileSync(app.path('instructions', 'loops', `long-${number}.md`), '长'.repeat(100_000));
  }
  await expect(app.api('move.export', {})).rejects.toThrow('over 2 MB');
  await move(app, PYTHON);
  expect(await app.api('loop.list', {})).toHaveLength(17);
});
