import { cpSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { engineCalls } from '../../core/api/index.ts';
import { DEFAULT_PREFERENCES } from '../../core/preferences.ts';
import { caller, serve } from '../../core/protocol/rpc.ts';
import { startEngine } from '../engine.ts';
import { testClock } from './clock.ts';
import { outsideWorld, scriptedWorker } from './worker.ts';

export const TOKEN = ['made', 'up', 'code', 'host', 'value', '0123456789'].join('-');
const WEBHOOK = ['https://hooks.slack.com', 'services', 'T0000', 'B0000', 'a1b2c3d4e5f6a1b2c3d4e5f6'].join(
  '/',
);

/** A Monday, an hour before the usual slot. */
const MONDAY = '2027-01-04T09:00:00Z';

export function scratchFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'loopx 引擎-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A stand-in keychain. Its "encryption" only has to keep the clear text out of the ledger. */
export function workingKeychain() {
  return {
    isAvailable: async () => true,
    encrypt: async (text) => Buffer.from(text).reverse(),
    decrypt: async (bytes) => Buffer.from(bytes).reverse().toString(),
  };
}

/** Lets all that is ready to run, run. Scripted workers need no timer and no I/O, so a few turns do. */
export async function settle() {
  for (let turn = 0; turn < 25; turn++) await new Promise(setImmediate);
}

/** The real engine and ledger, with a test's clock, keychain and workers. */
export async function testEngine({ now = MONDAY, ...overrides } = {}) {
  const clock = testClock(now);
  let engine;
  let onPower;
  const app = {
    clock,
    world: outsideWorld(),
    preferences: { ...DEFAULT_PREFERENCES },
    notices: [],
    workers: [],
    events: [],
    awake: false,
    online: true,
    platform: {
      version: '1.2.3',
      dataFolder: scratchFolder(),
      socketPath: '/nowhere/api.sock',
      assetsFolder: join(import.meta.dirname, '../../assets'),
      clock,
      keychain: workingKeychain(),
      vaultKey: undefined,
      preferences: () => app.preferences,
      configure: async (changes) => void Object.assign(app.preferences, changes),
      environment: async () => ({ PATH: '/usr/bin:/bin' }),
      startWorker(name) {
        const { worker, process } = scriptedWorker(app.world.jobs);
        app.workers.push(Object.assign(worker, { name }));
        return process;
      },
      proxyFor: async () => undefined,
      isOnline: () => app.online,
      onPower: (listener) => void (onPower = listener),
      keepAwake: (awake) => void (app.awake = awake),
      notify: (notice) => void app.notices.push(notice),
      ...overrides,
    },
    api: caller(engineCalls, (name, input) => serve(engineCalls, engine.handlers)(name, input)),
    path: (...parts) => join(app.platform.dataFolder, ...parts),
    jobs: (name) => app.workers.filter((worker) => worker.name === name),
    async power(event) {
      onPower(event);
      await settle();
    },
    /** Time passes with the Mac awake. */
    async pass(milliseconds) {
      const limit = clock.now() + milliseconds;
      do await settle();
      while (clock.step(limit));
      await settle();
    },
    passTo: (time) => app.pass(Date.parse(time) - clock.now()),
    async run(loop = 'issues', more = {}) {
      const { id } = await app.api('run.start', { loop, ...more });
      const run = await app.api('run.wait', { id });
      await settle();
      return run;
    },
    /** Oldest first. */
    runs: async (loop) => (await app.api('run.list', { loop, limit: 500 })).reverse(),
    addLoop: (more = {}) =>
      app.api('loop.add', { id: 'issues', kind: 'issues', use: ['code'], notify: ['chat'], ...more }),
    async stop() {
      let stopped = false;
      const stopping = engine.stop().finally(() => (stopped = true));
      for (await settle(); !stopped; await settle()) clock.step(clock.now() + 1000);
      await stopping;
    },
    async start(changes = {}) {
      app.platform = { ...app.platform, ...changes };
      engine = await startEngine(app.platform);
      engine.subscribe((event) => app.events.push(event));
      await settle();
    },
    async restart(changes = {}) {
      await app.stop();
      await app.start(changes);
    },
    /** Leaves the data as a kill at this instant would: the next start gets a copy taken now. */
    async kill() {
      const dataFolder = scratchFolder();
      cpSync(app.platform.dataFolder, dataFolder, { recursive: true });
      await app.stop();
      app.platform = { ...app.platform, dataFolder };
    },
  };
  await app.start();
  onTestFinished(app.stop);
  return app;
}

/** With a code host `code`, a channel `chat` and a weekday loop `issues`. */
export async function engineWithLoop(loop = {}, options = {}) {
  const app = await testEngine(options);
  await app.api('account.add', {
    id: 'code',
    type: 'gitlab',
    settings: { url: 'https://code.example' },
    secret: TOKEN,
  });
  await app.api('account.add', { id: 'chat', type: 'slack-webhook', settings: {}, secret: WEBHOOK });
  await app.addLoop(loop);
  return app;
}
