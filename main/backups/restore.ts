import { existsSync, mkdirSync, renameSync } from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Backup } from '../../core/api/backups.ts';
import { t } from '../../core/i18n/index.ts';
import { fail } from '../../core/problem.ts';
import { LEDGER_FILE, openLedger, type Ledger } from '../ledger/index.ts';
import { isSound, salvageSecret } from '../ledger/inspect.ts';
import { nameOf } from '../oauth/sign-ins.ts';
import type { Platform } from '../platform.ts';
import { makeCautious } from './make-cautious.ts';
import { copyOwnFiles, putOwnFilesBack } from './own-files.ts';
import { backupNamed, freeName, listBackups, shelfPath } from './shelf.ts';
import { inDraft } from './take.ts';

/** The one that is named, or else the newest that is sound. */
export async function chooseBackup(dataFolder: string, id: string | undefined): Promise<Backup> {
  const passes = (backup: Backup): Promise<boolean> => isSound(shelfPath(dataFolder, backup.id, LEDGER_FILE));
  if (id === undefined) {
    for (const backup of listBackups(dataFolder)) if (await passes(backup)) return backup;
    return fail('not-found', t('There is no sound backup to restore.'), {
      fix: t('To start afresh, quit Loop X and move ledger.db and the backups folder out of {{folder}}.', {
        folder: dataFolder,
      }),
    });
  }
  const fix = t('Choose another from the list of backups. Nothing was changed.');
  const backup =
    backupNamed(dataFolder, id) ??
    fail('not-found', t('There is no backup named “{{id}}”.', { id }), { fix });
  return (await passes(backup)) ? backup : fail('refused', t('That backup is damaged too.'), { fix });
}

/**
 * Call it with the engine stopped. The new ledger is made ready beside the old and moves in last, so no
 * start ever finds it without its pause. Returns the folder that holds all that was replaced.
 */
export function restoreBackup({ dataFolder, clock }: Platform, backup: Backup): Promise<string> {
  const source = shelfPath(dataFolder, backup.id);
  const keptIn = shelfPath(dataFolder, freeName(dataFolder, clock.now(), 'replaced-'));
  const inUse = join(dataFolder, LEDGER_FILE);

  return inDraft(dataFolder, async (draft) => {
    await copyFile(join(source, LEDGER_FILE), join(draft, LEDGER_FILE));
    const ledger = openLedger(draft);
    try {
      ledger.durably(() => {
        keepNewerTokens(ledger, inUse);
        makeCautious(ledger, backup, clock);
      });
    } finally {
      ledger.close();
    }
    // Closing folds the journal in, and says nothing when there is no room for that.
    if (existsSync(join(draft, `${LEDGER_FILE}-wal`))) throw new Error(t('the copy did not pass its check'));

    mkdirSync(keptIn, { mode: 0o700 });
    await copyOwnFiles(dataFolder, keptIn);
    putOwnFilesBack(source, dataFolder);
    for (const name of ['', '-wal', '-shm'].map((ending) => LEDGER_FILE + ending))
      if (existsSync(join(dataFolder, name))) renameSync(join(dataFolder, name), join(keptIn, name));
    renameSync(join(draft, LEDGER_FILE), inUse);
    return keptIn;
  });
}

/**
 * A provider may have retired the backup's refresh token. A sign-in's addresses never change, so its newer
 * token is safe to take. An account's can, so its secret stays the one that belongs with them.
 */
function keepNewerTokens(ledger: Ledger, replaced: string): void {
  for (const name of ledger.signIns.all().map(nameOf)) {
    const newer = salvageSecret(replaced, name);
    if (newer && newer.cipher === ledger.secrets.get(name)?.cipher) ledger.secrets.put(newer);
  }
}
