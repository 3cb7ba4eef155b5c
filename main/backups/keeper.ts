import { statSync } from 'node:fs';
import { join } from 'node:path';
import { backupCalls, type Backup } from '../../core/api/backups.ts';
import { engineCalls, type ApiEvent, Topic } from '../../core/api/index.ts';
import { instant, MINUTE } from '../../core/basics.ts';
import { sentences, t } from '../../core/i18n/index.ts';
import { fail, ProblemError, toProblem, type Problem } from '../../core/problem.ts';
import { serve, type Dispatch } from '../../core/protocol/rpc.ts';
import { startEngine, type Engine } from '../engine.ts';
import { announceTrouble, bareStatus } from '../health/storage.ts';
import { LEDGER_FILE } from '../ledger/index.ts';
import { damaged, isDamage } from '../ledger/trouble.ts';
import type { Platform } from '../platform.ts';
import { backupTimer } from './daily.ts';
import { chooseBackup, restoreBackup } from './restore.ts';
import { listBackups, shelveOwnVersion } from './shelf.ts';
import { takeBackup } from './take.ts';

/** The engine and its backups. It outlives any one engine, and answers when none can start. */
export interface Keeper {
  readonly dispatch: Dispatch;
  subscribe(listener: (event: ApiEvent) => void): () => void;
  /** Why the engine is not running, if it is not. */
  problem(): Problem | undefined;
  stop(): Promise<void>;
}

type State = { engine: Engine; problem?: never } | { engine?: never; problem: Problem; since: string };

/** Throws when the engine cannot start for a reason that neither a backup nor free space would cure. */
export async function keepEngine(platform: Platform): Promise<Keeper> {
  const { dataFolder, clock } = platform;
  const listeners = new Set<(event: ApiEvent) => void>();
  const emit = (event: ApiEvent): void => listeners.forEach((listener) => listener(event));
  const isDue = backupTimer(platform);
  let state = await open();
  /** Calls wait for this, so that none meets a ledger that is being replaced. */
  let reopening: Promise<unknown> = Promise.resolve();
  let queue: Promise<unknown> = Promise.resolve();
  let cancelLook: (() => void) | undefined;
  let isStopping = false;

  async function open(): Promise<State> {
    try {
      shelveOwnVersion(dataFolder);
      refuseLostLedger(dataFolder);
      const engine = await startEngine(platform);
      engine.subscribe(emit);
      return { engine };
    } catch (error) {
      const problem = toProblem(error);
      if (problem.kind !== 'storage') throw error;
      const message = sentences(t('Loop X could not start.'), problem.message);
      return { problem: { ...problem, message }, since: instant(clock.now()) };
    }
  }

  /** One at a time, since backups and restores share their files. */
  function inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const turn = queue.then(() => (isStopping ? fail('stopped', t('Loop X is quitting.')) : work()));
    queue = turn.catch(() => undefined);
    return turn;
  }

  async function backUp(): Promise<Backup> {
    const { engine, problem } = state;
    if (!engine) throw new ProblemError(problem);
    try {
      const backup = await takeBackup(platform);
      engine.noteBackup(undefined);
      return backup;
    } catch (error) {
      engine.noteBackup(toProblem(error));
      throw error;
    }
  }

  async function replaceLedger(backup: Backup): Promise<string> {
    await state.engine?.stop();
    try {
      return await restoreBackup(platform, backup);
    } catch (error) {
      return fail(
        'internal',
        t('The backup was not restored: {{cause}}', { cause: toProblem(error).message }),
        {
          fix: t('Check that the disk has room, and try again.'),
        },
      );
    } finally {
      await reopen();
    }
  }

  async function reopen(): Promise<void> {
    state = await open().catch((error: unknown) => ({
      problem: toProblem(error),
      since: instant(clock.now()),
    }));
    emit({ type: 'changed', topics: Topic.options });
  }

  async function look(): Promise<void> {
    if (state.problem && !isDamage(state.problem)) await reopen();
    else if (state.engine && isDue()) await backUp();
  }

  function lookLater(): void {
    if (isStopping) return;
    // A failed backup has raised its own alert.
    cancelLook = clock.after(
      state.engine ? 5 * MINUTE : MINUTE,
      () => void inTurn(look).then(lookLater, lookLater),
    );
  }

  const own = serve(backupCalls, {
    'backup.list': () => listBackups(dataFolder),
    'backup.now': () => inTurn(backUp),
    'backup.restore': ({ id }) =>
      inTurn(async () => {
        const backup = await chooseBackup(dataFolder, id);
        const replacing = replaceLedger(backup);
        reopening = replacing.catch(() => undefined);
        return { backup, keptIn: await replacing };
      }),
  });

  if (state.problem) announceTrouble(platform, state.problem);
  lookLater();
  return {
    async dispatch(name, input) {
      if (Object.hasOwn(backupCalls, name)) return own(name, input);
      await reopening;
      if (state.engine) return serve(engineCalls, state.engine.handlers)(name, input);
      return name === 'status' ? { value: bareStatus(state) } : { problem: state.problem };
    },
    subscribe(listener) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
    problem: () => state.problem,
    async stop() {
      isStopping = true;
      cancelLook?.();
      await Promise.all([state.engine?.stop(), queue]);
      // A restore that was under way has started another.
      await state.engine?.stop();
    },
  };
}

/** A new ledger in the place of a lost one would forget all work, and in time push every good backup out. */
function refuseLostLedger(dataFolder: string): void {
  const path = join(dataFolder, LEDGER_FILE);
  if (!statSync(path, { throwIfNoEntry: false })?.size && listBackups(dataFolder).length > 0)
    throw new ProblemError({
      ...damaged(path),
      message: t('The ledger {{path}} is gone or empty.', { path }),
    });
}
