import { dirname } from 'node:path';
import Sqlite from 'better-sqlite3';
import { diskFull, isOutOfRoom } from '../../core/disk.ts';
import { t } from '../../core/i18n/index.ts';
import { ProblemError, type Problem } from '../../core/problem.ts';

const RESTORE = 'loopx backup restore';

export function damaged(path: string): Problem {
  return {
    kind: 'storage',
    message: t('The ledger {{path}} is damaged, so Loop X runs nothing and sends nothing.', { path }),
    fix: t('Restore a backup in Settings, under Storage, or run “loopx backup restore”.'),
    command: RESTORE,
  };
}

export function tooNew(path: string): Problem {
  return {
    kind: 'storage',
    message: t('{{path}} was written by a newer Loop X.', { path }),
    fix: t(
      'Install the newer version again. To stay with this one, restore a backup in Settings, under Storage, or run “loopx backup restore”.',
    ),
    command: RESTORE,
  };
}

/** Only a restore cures it. Every other trouble with storage may pass. */
export function isDamage(problem: Problem | undefined): boolean {
  return problem?.command === RESTORE;
}

/** What an error says about the file or its disk. Undefined for one that says nothing about them. */
export function storageProblem(error: unknown, path: string): Problem | undefined {
  const code = error instanceof Error && 'code' in error ? String(error.code) : '';
  if (/^SQLITE_(?:CORRUPT|NOTADB)/.test(code)) return damaged(path);
  if (isOutOfRoom(error) || /^SQLITE_(?:FULL|IOERR_SHMSIZE)$/.test(code)) return diskFull(dirname(path));
  if (!(error instanceof Sqlite.SqliteError && /^SQLITE_(?:IOERR|READONLY|CANTOPEN)/.test(code)))
    return undefined;
  return {
    kind: 'storage',
    message: t('Loop X cannot use {{path}}, so it sends nothing: {{cause}}.', { path, cause: error.message }),
    fix: t('Check that the disk is connected, has room and may be written to.'),
  };
}

/** Makes each function in the object, at any depth, throw what `explain` makes of its error, if anything. */
export function explaining<Target extends object>(
  target: Target,
  explain: (error: unknown) => Problem | undefined,
): Target {
  const wrap =
    (work: CallableFunction) =>
    (...args: unknown[]): unknown => {
      try {
        return Reflect.apply(work, undefined, args);
      } catch (error) {
        const problem = explain(error);
        throw problem ? new ProblemError(problem) : error;
      }
    };
  const parts: Record<string, unknown> = {};
  for (const [name, part] of Object.entries(target) as [string, unknown][]) {
    if (typeof part === 'function') parts[name] = wrap(part);
    else if (typeof part === 'object' && part) parts[name] = explaining(part, explain);
  }
  return { ...target, ...parts };
}
