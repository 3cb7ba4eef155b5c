import { statfsSync } from 'node:fs';
import { STORAGE_ALERT, type Alert, type Status } from '../../core/api/status.ts';
import { instant, MINUTE } from '../../core/basics.ts';
import { isFull } from '../../core/disk.ts';
import { t } from '../../core/i18n/index.ts';
import { describeProblem, ProblemError, type Problem } from '../../core/problem.ts';
import { setAlerts } from '../alerts.ts';
import type { Context } from '../context.ts';
import { isDamage } from '../ledger/trouble.ts';
import type { Platform } from '../platform.ts';
import { endBackOff } from '../scheduler/power.ts';

// Trouble with the ledger cannot be told through the ledger, so all of this is kept in memory.

/** More than any one step writes, so that work does not start only to fail again. */
const TRIAL_BYTES = 1_000_000;

export interface StorageTrouble {
  readonly problem: Problem;
  readonly since: string;
  triedAt: number;
}

/** The ledger has just failed. Nothing starts until it works again, and the owner is told once. */
export function onStorageTrouble(context: Context, problem: Problem): void {
  const { live, clock, changes, log, platform } = context;
  if (live.storage && (isDamage(live.storage.problem) || !isDamage(problem))) return;
  live.storage = { problem, since: instant(clock.now()), triedAt: clock.now() };
  log.error('the ledger failed', { isDamaged: isDamage(problem) });
  // What they find could never be recorded. After a full disk it may be.
  if (isDamage(problem)) for (const job of live.jobs) job.stop.abort(new ProblemError(problem));
  announceTrouble(platform, problem);
  changes.announce('status');
  context.wake();
}

export function announceTrouble(platform: Platform, problem: Problem): void {
  const place = { screen: 'settings', id: 'storage' } as const;
  platform.notify({ title: t('Loop X has stopped working'), body: describeProblem(problem), place });
}

/** Whether work may go on. After trouble that can pass, it tries a write, at most once a minute. */
export function hasStorage(context: Context): boolean {
  const { live, ledger, clock, platform, changes } = context;
  if (!live.storage) return true;
  if (isDamage(live.storage.problem) || Math.abs(clock.now() - live.storage.triedAt) < MINUTE) return false;
  live.storage.triedAt = clock.now();
  try {
    if (isFull(statfsSync(platform.dataFolder))) return false;
    for (const size of [TRIAL_BYTES, 0]) ledger.durably(() => ledger.state.set('trial', ' '.repeat(size)));
    endBackOff(context);
  } catch {
    return false;
  }
  live.storage = undefined;
  changes.announce('status');
  return true;
}

/** As much of the status as the ledger still gives, with its trouble first among the alerts. */
export function statusDespiteTrouble(context: Context, bringUpToNow: () => void, read: () => Status): Status {
  const { live } = context;
  try {
    if (!live.storage) bringUpToNow();
    const status = read();
    return live.storage ? { ...status, alerts: [alertOf(live.storage), ...status.alerts] } : status;
  } catch (error) {
    if (!live.storage) throw error;
    return bareStatus(live.storage);
  }
}

export function bareStatus(trouble: Pick<Alert, 'problem' | 'since'>): Status {
  const alerts = [alertOf(trouble)];
  return { pid: process.pid, paused: false, loops: [], reviewCount: 0, alerts, vault: 'ready' };
}

/** Hears how a backup went. Its check is the only one that reads the whole ledger. */
export function noteBackup(context: Context, problem: Problem | undefined): void {
  const { ledger, live, changes } = context;
  if (live.quitting) return;
  if (problem && isDamage(problem)) ledger.condemn();
  else if (!live.storage) setAlerts(context, 'backup', problem ? [problem] : []);
  changes.announce('status');
}

function alertOf({ problem, since }: Pick<Alert, 'problem' | 'since'>): Alert {
  return { key: STORAGE_ALERT, since, problem };
}
