import { Argument, type Command } from 'commander';
import { Screen } from '../../core/api/app.ts';
import { ProblemError } from '../../core/problem.ts';
import { quitApp } from '../app/quit.ts';
import { absolutePath } from '../arguments.ts';
import { saveNewFile } from '../saved-file.ts';
import type { Session } from '../session.ts';
import { lines, paragraphs } from '../text/layout.ts';
import { loopText } from '../text/loops.ts';

export function addAppCommands(program: Command, { api, report, progress, isAppRunning }: Session): void {
  program
    .command('open')
    .description('show the window')
    .addArgument(new Argument('[screen]', 'the screen to show').choices(Screen.options))
    .argument('[id]', 'the card, loop, run or account to select on it')
    .action(async (screen: Screen | undefined, id: string | undefined) => {
      await api('app.open', { place: screen && { screen, id } });
      report({ opened: true }, '');
    });

  program
    .command('browser')
    .description('turn on the dashboard in a browser tab and print a sign-in link')
    .option('--off', 'turn it off, which signs every tab out')
    .action(async ({ off }: { off?: boolean }) => {
      const { problems } = await api('app.configure', { browserTab: !off });
      if (off) return report({ browserTab: false }, 'The browser tab is off.');
      if (problems.browserTab) throw new ProblemError(problems.browserTab);
      const link = await api('app.browserLink', {});
      progress('Open this link on this computer within five minutes. It works once.');
      report(link, link.url);
    });

  program
    .command('sample')
    .description('add a sample project and a loop that rehearses on it')
    .action(async () => {
      const loop = await api('sample.create', {});
      report(loop, paragraphs(loopText(loop), `To run it now: loopx run ${loop.id}`));
    });

  program
    .command('diagnostics')
    .description('print versions, settings and recent logs, with no secrets')
    .option('--out <file>', 'write them to a new file', absolutePath)
    .action(async ({ out }: { out?: string }) => {
      const diagnostics = await api('diagnostics', {});
      if (!out) return report(diagnostics, diagnostics.text);
      await saveNewFile(out, diagnostics.text, 'refused');
      report({ path: out }, `Wrote ${out}.`);
    });

  program
    .command('install-command')
    .description('install loopx in your home folder')
    .action(async () => {
      const installed = await api('app.installCommand', {});
      report(installed, lines(`Installed ${installed.path}.`, installed.advice));
    });

  program
    .command('quit')
    .description('quit the app; no loop runs until it starts again')
    .action(async () => {
      const wasRunning = await isAppRunning();
      if (wasRunning) await quitApp(api);
      const text = wasRunning
        ? 'Loop X has quit. No loop runs until it starts again.'
        : 'Loop X is not running.';
      report({ running: false, wasRunning }, text);
    });
}
