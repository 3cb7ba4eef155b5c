import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { vi } from 'vitest';
import { apiCalls } from '../../core/api/index.ts';
import { SECOND } from '../../core/basics.ts';
import { DEFAULT_PREFERENCES } from '../../core/preferences.ts';
import { caller } from '../../core/protocol/rpc.ts';
import { keepEngine } from '../../main/backups/keeper.ts';
import { testClock } from '../../main/testing/clock.ts';
import { workingKeychain } from '../../main/testing/engine.ts';
import { inProcessWorkers } from './workers.ts';

/** A Mac that runs the app. `now()` is the true time, which the services keep; its own clock may be wrong. */
export function openLaptop(dataFolder, { start, zone, preferences }) {
  const clock = testClock(start, zone);
  const workers = inProcessWorkers(clock);
  const backups = new Set();
  let keeper;
  let onPower;
  let error = 0;
  const platform = {
    version: '1.2.3',
    dataFolder,
    socketPath: '/nowhere/api.sock',
    clock: { ...clock, after: (wait, action) => clock.after(wait, () => (setDate(), action())) },
    keychain: workingKeychain(),
    preferences: () => ({ ...DEFAULT_PREFERENCES, ...preferences }),
    environment: workers.environment,
    startWorker: workers.start,
    proxyFor: async () => undefined,
    isOnline: () => laptop.isOnline(),
    onPower: (listener) => void (onPower = listener),
    keepAwake: (awake) => void (laptop.isKeptAwake = awake),
    notify: ({ title }) => laptop.notices.set(title, (laptop.notices.get(title) ?? 0) + 1),
  };
  const setDate = () => vi.setSystemTime(clock.now());
  const call = caller(apiCalls, (name, input) => keeper.dispatch(name, input));

  /** Lets all that needs no time happen. */
  async function settle() {
    setDate();
    for (let calm = 0; calm < 3; calm = workers.areIdle() ? calm + 1 : 0) {
      await Promise.allSettled(backups);
      await new Promise(setImmediate);
    }
  }

  /** Lets time pass until the work is done. */
  async function finish(work) {
    let isDone = false;
    void Promise.allSettled([work]).then(() => (isDone = true));
    for (await settle(); !isDone; await settle()) clock.step(clock.now() + SECOND);
    return work;
  }

  const laptop = {
    clock,
    workers,
    backups,
    state: 'off',
    isKeptAwake: false,
    notices: new Map(),
    isOnline: () => true,
    now: () => clock.now() - error,
    path: (...parts) => join(dataFolder, ...parts),
    api: (name, input = {}) => finish(call(name, input)),
    /** Timers run only while it is awake. It stops early, and says so, once `until` holds. */
    async passTo(time, until = () => false) {
      if (laptop.state !== 'awake') clock.shift(Math.max(0, time - laptop.now()));
      else
        do {
          await settle();
          if (until()) return true;
        } while (clock.step(time + error));
      setDate();
      return false;
    },
    pass: (time, until?) => laptop.passTo(laptop.now() + time, until),
    setClockWrongBy(milliseconds) {
      clock.shift(milliseconds - error);
      error = milliseconds;
      setDate();
    },
    async start() {
      setDate();
      keeper = await keepEngine(platform);
      laptop.state = 'awake';
    },
    async sleep() {
      onPower('suspend');
      await settle();
      laptop.state = 'asleep';
    },
    wake() {
      laptop.state = 'awake';
      onPower('resume');
    },
    async quit() {
      await finish(keeper.stop());
      laptop.state = 'off';
    },
    /** The engine has to be stopped in good order, so the ledger is then put back as it was at this instant. */
    async kill() {
      const files = ['ledger.db', 'ledger.db-wal'].map((name) => laptop.path(name)).filter(existsSync);
      const before = files.map((path) => [path, readFileSync(path)]);
      const quitting = laptop.quit();
      for (const worker of workers.all()) worker.kill();
      await quitting;
      rmSync(laptop.path('ledger.db-shm'), { force: true });
      for (const [path, bytes] of before) writeFileSync(path, bytes);
    },
  };
  return laptop;
}
