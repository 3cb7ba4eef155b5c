import { Option, type Command } from 'commander';
import { storageTrouble, type Status } from '../../core/api/status.ts';
import { instant } from '../../core/basics.ts';
import { fail } from '../../core/problem.ts';
import { parseDuration, parseInstant } from '../arguments.ts';
import { EXIT, type Session } from '../session.ts';
import { columns, lines, paragraphs, problemText, section, when } from '../text/layout.ts';
import { loopsTable } from '../text/loops.ts';

const VAULT_NOTES = {
  ready: '',
  locked: 'The keychain is locked, so work that needs a secret waits.',
  unavailable: 'There is no keychain. To store secrets, set LOOPX_VAULT_KEY and run “loopx quit”.',
};

export function addStatusCommands(program: Command, { api, report }: Session): void {
  program
    .command('status')
    .description('show the loops and what needs you')
    .action(async () => {
      const status = await api('status', {});
      const error = storageTrouble(status);
      if (error) report({ ...status, error }, problemText(error), EXIT.failed);
      else report(status, statusText(status));
    });

  program
    .command('pause [loop]')
    .description('pause one loop or all of them; the current item finishes')
    .addOption(
      new Option('--for <length>', 'such as 45m, 2h or 3d').argParser(parseDuration).conflicts('until'),
    )
    .option('--until <time>', 'an ISO 8601 date or time', parseInstant)
    .action(async (loop: string | undefined, options: { for?: number; until?: string }) => {
      const until = options.for ? instant(Date.now() + options.for) : options.until;
      if (until && Date.parse(until) <= Date.now()) {
        fail('invalid', `${when(until)} has already passed.`, { fix: 'Give --until a time in the future.' });
      }
      const end = until ? `until ${when(until)}` : 'until you resume';
      report(await api('pause', { loop, until }), `Paused ${loop ?? 'all loops'} ${end}.`);
    });

  program
    .command('resume [loop]')
    .description('end a pause')
    .action(async (loop: string | undefined) => {
      const status = await api('resume', { loop });
      const paused = status.loops.filter((each) => each.paused).map(({ id }) => id);
      report(
        status,
        lines(
          `Resumed ${loop ?? 'Loop X'}.`,
          status.paused && 'All loops are still paused. End that with “loopx resume”.',
          paused.length > 0 && `Still paused by name: ${paused.join(', ')}.`,
        ),
      );
    });

  program
    .command('dismiss <alert>')
    .description('dismiss an alert that status shows')
    .action(async (key: string) => {
      await api('alert.dismiss', { key });
      report({ key, dismissed: true }, 'Dismissed.');
    });

  program
    .command('doctor')
    .description('check that all that Loop X needs is in place')
    .action(async () => {
      const result = await api('doctor', {});
      const rows = result.checks.flatMap(({ status, name, detail, fix }) => [
        [status, name, detail],
        ...(fix ? [['', '', fix]] : []),
      ]);
      report(result, columns(rows), result.ok ? EXIT.done : EXIT.failed);
    });
}

function statusText({ pid, paused, pausedUntil, loops, reviewCount, alerts, vault }: Status): string {
  return paragraphs(
    lines(
      `Loop X is running (process ${pid}).`,
      paused && `All loops are paused until ${when(pausedUntil) || 'you resume'}.`,
      reviewCount > 0 && `Waiting for you: ${reviewCount}. See “loopx review list”.`,
      VAULT_NOTES[vault],
    ),
    loopsTable(loops),
    ...alerts.map(({ key, since, problem }) =>
      section(`Alert ${key}, since ${when(since)}`, problemText(problem)),
    ),
  );
}
