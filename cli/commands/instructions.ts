import type { Command } from 'commander';
import { textOrInput } from '../input.ts';
import type { Session } from '../session.ts';

/** The texts that are kept for a loop: the owner's instructions, and its progress. */
export function addInstructionCommands(program: Command, { api, report, terminal }: Session): void {
  const instructions = program
    .command('instructions')
    .description('your own additions to what agents are told');

  instructions
    .command('show', { isDefault: true })
    .description('print them')
    .option('--loop <loop>', 'those of one loop, not those for every loop')
    .action(async ({ loop }: { loop?: string }) => {
      const text = await api('instructions.get', { loop });
      report({ loop, text }, text);
    });

  instructions
    .command('set <text>')
    .description('replace them; - reads the text from standard input')
    .option('--loop <loop>', 'those of one loop, not those for every loop')
    .action(async (argument: string, { loop }: { loop?: string }) => {
      const text = await textOrInput(argument, terminal);
      await api('instructions.set', { loop, text });
      report({ loop, text }, 'Saved.');
    });

  program
    .command('progress <loop>')
    .description('print a loop’s PROGRESS.md')
    .action(async (id: string) => {
      const file = await api('loop.progress', { id });
      report(file, file.text.trimEnd() || 'The loop has not run yet.');
    });
}
