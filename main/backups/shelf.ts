import { existsSync, readdirSync, statSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Backup } from '../../core/api/backups.ts';
import { Instant, instant } from '../../core/basics.ts';
import { LEDGER_FILE } from '../ledger/index.ts';
import { LOOPS_FILE } from '../loops/file.ts';

// Where backups are, and which of them stay. Only folder names say so, since the ledger may be unreadable.

/** What a backup holds beside the ledger. */
export const OWN_FILES = [LOOPS_FILE, 'instructions'];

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

/** Newest first. */
export function listBackups(dataFolder: string): Backup[] {
  return namesOnShelf(dataFolder).flatMap((id) => backupNamed(dataFolder, id) ?? []);
}

export function backupNamed(dataFolder: string, id: string): Backup | undefined {
  const takenAt = NAME.test(id) ? Instant.safeParse(id.replace(NAME, '$1:$2:$3')).data : undefined;
  const stats = takenAt && statSync(shelfPath(dataFolder, id, LEDGER_FILE), { throwIfNoEntry: false });
  return takenAt && stats ? { id, takenAt, bytes: stats.size } : undefined;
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
