import Sqlite from 'better-sqlite3';
import { onTestFinished, vi } from 'vitest';
import { apiCalls } from '../../../core/api/index.ts';
import { caller } from '../../../core/protocol/rpc.ts';
import { settle } from '../../testing/engine.ts';
import { keepEngine } from '../keeper.ts';

/** Starts a test engine again as the app does, inside its keeper. `app.db()` is the engine's own connection. */
export async function kept(app) {
  await app.stop();
  const pragma = vi.spyOn(Sqlite.prototype, 'pragma');
  let keeper;
  Object.assign(app, {
    api: caller(apiCalls, (name, input) => keeper.dispatch(name, input)),
    db: () => pragma.mock.contexts.findLast((db) => db.open && db.name === app.path('ledger.db')),
    stop: () => keeper.stop(),
    async start() {
      keeper = await keepEngine(app.platform);
      await settle();
    },
    alerts: async () => (await app.api('status', {})).alerts.map(({ problem }) => problem.message),
  });
  await app.start();
  onTestFinished(async () => {
    await app.stop();
    pragma.mockRestore();
  });
  return app;
}
