import type { Command } from 'commander';
import type { Session } from '../session.ts';
import { count, lines, table, when } from '../text/layout.ts';

export function addBackupCommands(program: Command, { api, report }: Session): void {
  const backup = program.command('backup').description('list, make and restore backups');

  backup
    .command('list')
    .description('list the backups, newest first')
    .action(async () => {
      const backups = await api('backup.list', {});
      const rows = backups.map(({ id, takenAt, bytes }) => [
        id,
        when(takenAt),
        `${count(Math.ceil(bytes / 1000))} kB`,
      ]);
      report(backups, rows.length > 0 ? table(['Backup', 'Taken', 'Size'], rows) : 'There is no backup yet.');
    });

  backup
    .command('now')
    .description('make a backup and check it')
    .action(async () => {
      const taken = await api('backup.now', {});
      report(taken, `Made and checked the backup ${taken.id}.`);
    });

  backup
    .command('restore [id]')
    .description('go back to a backup, the newest sound one unless named; everything starts paused')
    .action(async (id: string | undefined) => {
      const restored = await api('backup.restore', { id });
      report(
        restored,
        lines(
          `Restored the backup of ${when(restored.backup.takenAt)}. What it replaced is in ${restored.keptIn}.`,
          'Everything is paused. Check your accounts, loops and bots, then run “loopx resume”.',
        ),
      );
    });
}
