import { chmod, mkdir, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Backup } from '../../core/api/backups.ts';
import { t } from '../../core/i18n/index.ts';
import { fail, ProblemError, toProblem } from '../../core/problem.ts';
import { LEDGER_FILE } from '../ledger/index.ts';
import { copyLedger, isSound } from '../ledger/inspect.ts';
import { damaged } from '../ledger/trouble.ts';
import type { Platform } from '../platform.ts';
import { copyOwnFiles } from './own-files.ts';
import { backupNamed, clearShelf, freeName, redateEarlyBackups, shelfPath } from './shelf.ts';

/** A backup gets its name only once it is whole and checked, and only then does an older one go. */
export async function takeBackup({ dataFolder, clock }: Platform): Promise<Backup> {
  const ledger = join(dataFolder, LEDGER_FILE);
  const now = clock.now();
  const id = freeName(dataFolder, now);
  try {
    if (!(await isSound(ledger))) throw new ProblemError(damaged(ledger));
    await inDraft(dataFolder, async (draft) => {
      const copy = join(draft, LEDGER_FILE);
      await copyLedger(ledger, copy);
      await chmod(copy, 0o600);
      if (!(await isSound(copy))) throw new Error(t('the copy did not pass its check'));
      await copyOwnFiles(dataFolder, draft);
      await rename(draft, shelfPath(dataFolder, id));
    });
  } catch (error) {
    if (error instanceof ProblemError) throw error;
    fail('internal', t('No backup could be made: {{cause}}.', { cause: toProblem(error).message }), {
      fix: t('Check that the disk has room. The earlier backups are still there.'),
    });
  }
  redateEarlyBackups(dataFolder, now);
  await clearShelf(dataFolder, id);
  return backupNamed(dataFolder, id) ?? fail('internal', `The backup ${id} has gone.`);
}

/** Lends an empty folder on the data's own disk. What a killed process left in it goes first. */
export async function inDraft<Result>(
  dataFolder: string,
  work: (draft: string) => Promise<Result>,
): Promise<Result> {
  const draft = shelfPath(dataFolder, 'draft');
  const clear = (): Promise<void> => rm(draft, { recursive: true, force: true });
  await clear();
  await mkdir(draft, { recursive: true, mode: 0o700 });
  return work(draft).finally(clear);
}
