import { existsSync, mkdirSync, readdirSync, renameSync, statSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Backup } from '../../core/api/backups.ts';
import { Instant, instant, MINUTE, SECOND } from '../../core/basics.ts';
import { LEDGER_FILE } from '../ledger/index.ts';
import { versionOf } from '../ledger/inspect.ts';
import { MIGRATIONS } from '../ledger/migrations.ts';

// Where backups are, and which of them stay. Only folder names say so, since the ledger may be unreadable.

const OWN_VERSION = `ledger-v${MIGRATIONS.length}.db`;
const DAYS_KEPT = 5;
const NEWEST_KEPT = 3;
const NAME = /^(\d{4}-\d\d-\d\dT\d\d)(\d\d)(\d\d\.\d{3}Z)$/;

export function shelfPath(dataFolder: string, ...parts: string[]): string {
  return join(dataFolder, 'backups', ...parts);
}

/** A name for this instant that nothing on the shelf has after `prefix`. */
export function freeName(dataFolder: string, time: number, prefix = ''): string {
  const name = prefix + instant(time).replaceAll(':', '');
  return existsSync(shelfPath(dataFolder, name)) ? freeName(dataFolder, time + 1, prefix) : name;
}

/** Newest first. Those of a newer version are of no use to this one, and stay as they are. */
export function listBackups(dataFolder: string): Backup[] {
  return namesOnShelf(dataFolder).flatMap((id) => backupNamed(dataFolder, id) ?? []);
}

export function backupNamed(dataFolder: string, id: string): Backup | undefined {
  const takenAt = NAME.test(id) ? Instant.safeParse(id.replace(NAME, '$1:$2:$3')).data : undefined;
  const path = shelfPath(dataFolder, id, LEDGER_FILE);
  const stats = takenAt && statSync(path, { throwIfNoEntry: false });
  return takenAt && stats && versionOf(path) <= MIGRATIONS.length
    ? { id, takenAt, bytes: stats.size }
    : undefined;
}

/** A newer version copies the ledger before it changes it. For this version, that copy is the newest backup. */
export function shelveOwnVersion(dataFolder: string): void {
  if (!namesOnShelf(dataFolder).includes(OWN_VERSION)) return;
  const copy = shelfPath(dataFolder, OWN_VERSION);
  const folder = shelfPath(dataFolder, freeName(dataFolder, statSync(copy).mtime.getTime()));
  mkdirSync(folder, { mode: 0o700 });
  renameSync(copy, join(folder, LEDGER_FILE));
}

/** One that was made while the clock was ahead would pass for the newest, so it is dated just before `now`. */
export function redateEarlyBackups(dataFolder: string, now: number): void {
  const early = listBackups(dataFolder).filter(({ takenAt }) => Date.parse(takenAt) > now + MINUTE);
  for (const [index, { id }] of early.entries())
    renameSync(
      shelfPath(dataFolder, id),
      shelfPath(dataFolder, freeName(dataFolder, now - (index + 1) * SECOND)),
    );
}

/** Each day keeps its last, so that several backups by hand push no earlier day out. */
export async function clearShelf(dataFolder: string, spared: string): Promise<void> {
  const ids = listBackups(dataFolder).map(({ id }) => id);
  const lastOfDays = ids.filter((id, index) => id.slice(0, 10) !== ids[index - 1]?.slice(0, 10));
  const kept = [spared, ...ids.slice(0, NEWEST_KEPT), ...lastOfDays.slice(0, DAYS_KEPT)];
  const older = (pattern: RegExp): string[] =>
    namesOnShelf(dataFolder)
      .filter((name) => pattern.test(name))
      .slice(NEWEST_KEPT);
  for (const name of [...ids, ...older(/^replaced-/), ...older(/^ledger-v\d+\.db$/)])
    if (!kept.includes(name)) await rm(shelfPath(dataFolder, name), { recursive: true, force: true });
}

function namesOnShelf(dataFolder: string): string[] {
  const folder = shelfPath(dataFolder);
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [];
  return readdirSync(folder).toSorted((a, b) => b.localeCompare(a, 'en', { numeric: true }));
}
