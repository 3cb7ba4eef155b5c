import type { ApiEvent, EngineCalls } from '../core/api/index.ts';
import { SECOND } from '../core/basics.ts';
import { t } from '../core/i18n/index.ts';
import { ProblemError, type Problem } from '../core/problem.ts';
import type { Handlers } from '../core/protocol/rpc.ts';
import { accountHandlers } from './api/accounts.ts';
import { agentHandlers } from './api/agents.ts';
import { assistantHandlers } from './api/assistant.ts';
import { botHandlers } from './api/bots.ts';
import { followUpHandlers } from './api/follow-up.ts';
import { customHandlers } from './api/custom.ts';
import { goalHandlers } from './api/goals.ts';
import { loopHandlers } from './api/loops.ts';
import { movingInHandlers } from './api/moving-in.ts';
import { reviewHandlers } from './api/review.ts';
import { runHandlers } from './api/runs.ts';
import { signInHandlers } from './api/sign-in.ts';
import { statusHandlers } from './api/status.ts';
import { createChanges } from './changes.ts';
import type { Context } from './context.ts';
import { tellOfDowntime } from './health/downtime.ts';
import { noteBackup, onStorageTrouble } from './health/storage.ts';
import { openLedger, type Ledger } from './ledger/index.ts';
import { openLog } from './log.ts';
import { openLoopsFile } from './loops/file.ts';
import { watchLoopsFile } from './loops/watch.ts';
import { offerImport } from './moving-in/offer.ts';
import { placeStagedFiles } from './moving-in/staged-files.ts';
import { accessToken } from './oauth/tokens.ts';
import type { Platform } from './platform.ts';
import { recover } from './recover.ts';
import { onPower } from './scheduler/power.ts';
import { tick } from './scheduler/tick.ts';
import { within } from './time-limit.ts';
import { openVault } from './vault/vault.ts';

/** A write that is cut off has to be looked up, so a quit gives those under way a moment. */
const WRITES_GRACE = 2 * SECOND;

export interface Engine {
  readonly handlers: Handlers<EngineCalls>;
  subscribe(listener: (event: ApiEvent) => void): () => void;
  /** Hears what went wrong with a backup, or that nothing did. */
  noteBackup(problem: Problem | undefined): void;
  /** Ends every worker and closes the ledger. Runs that it cuts off resume at the next start. */
  stop(): Promise<void>;
}

/** Throws a problem, having changed nothing, when the ledger cannot be used. */
export async function startEngine(platform: Platform): Promise<Engine> {
  let awake = false;
  let isWakePending = false;
  let cancelNap: (() => void) | undefined;
  let stopped: Promise<void> | undefined;

  function wake(): void {
    if (!awake || isWakePending) return;
    isWakePending = true;
    setImmediate(() => {
      isWakePending = false;
      if (awake) look();
    });
  }

  function look(): void {
    cancelNap?.();
    cancelNap = platform.clock.after(tick(context), wake);
  }

  const ledger = openLedger(platform.dataFolder, (problem) => awake && onStorageTrouble(context, problem));
  const context = await resume(platform, ledger, wake).catch((error: unknown) => {
    ledger.close();
    throw error;
  });
  awake = true;
  look();
  const stopWatching = watchLoopsFile(context);
  platform.onPower((event) => onPower(context, event));
  void context.vault.check();

  return {
    handlers: {
      ...statusHandlers(context),
      ...accountHandlers(context),
      ...signInHandlers(context),
      ...agentHandlers(context),
      ...loopHandlers(context),
      ...customHandlers(context),
      ...runHandlers(context),
      ...reviewHandlers(context),
      ...followUpHandlers(context),
      ...goalHandlers(context),
      ...botHandlers(context),
      ...assistantHandlers(context),
      ...movingInHandlers(context),
    },
    subscribe: context.changes.subscribe,
    noteBackup: (problem) => noteBackup(context, problem),
    stop() {
      awake = false;
      cancelNap?.();
      stopWatching();
      return (stopped ??= shutDown(context));
    },
  };
}

async function resume(platform: Platform, ledger: Ledger, wake: () => void): Promise<Context> {
  const context = openContext(platform, ledger, wake);
  context.log.info('engine started', { version: platform.version });
  placeStagedFiles(ledger);
  await recover(context);
  offerImport(context);
  tellOfDowntime(context);
  return context;
}

function openContext(platform: Platform, ledger: Ledger, wake: () => void): Context {
  const { clock, dataFolder } = platform;
  const changes = createChanges(clock);
  const announceStatus = (): void => changes.announce('status');
  const vault = openVault(platform, ledger, announceStatus);
  const context: Context = {
    platform,
    clock,
    ledger,
    changes,
    vault,
    wake,
    accessToken: (account) => accessToken(context, account),
    log: openLog(dataFolder, { now: () => clock.now(), secrets: vault.known }),
    loops: openLoopsFile(platform, ledger, () => {
      changes.announce('status', 'accounts');
      wake();
    }),
    live: {
      runs: new Map(),
      jobs: new Set(),
      deliveries: new Map(),
      couriers: new Map(),
      channelFreeAt: new Map(),
      probes: new Map(),
      tokens: new Map(),
      chat: { links: new Map() },
      power: { asleep: false },
      startedAt: clock.now(),
      quitting: false,
    },
  };
  return context;
}

async function shutDown({ live, clock, changes, ledger, log }: Context): Promise<void> {
  live.quitting = true;
  await within(clock, WRITES_GRACE, Promise.all(live.deliveries.values()));
  for (const job of live.jobs)
    job.stop.abort(new ProblemError({ kind: 'stopped', message: t('Loop X is quitting.') }));
  const tasks = [...live.jobs, ...live.runs.values()];
  await Promise.all([...tasks.map(({ ended }) => ended), ...live.deliveries.values()]);
  changes.close();
  // Callers that were waiting for a run read it once more before the ledger closes.
  await new Promise(setImmediate);
  ledger.close();
  log.info('engine stopped');
}
