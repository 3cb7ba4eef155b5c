import { Command, CommanderError } from 'commander';
import { toProblem, type Problem } from '../core/problem.ts';
import manifest from '../package.json' with { type: 'json' };
import type { StartApp } from './app/start.ts';
import { addAccountCommands } from './commands/accounts.ts';
import { addAgentCommands } from './commands/agents.ts';
import { addAppCommands } from './commands/app.ts';
import { addAssistantCommands } from './commands/assistant.ts';
import { addBackupCommands } from './commands/backups.ts';
import { addBotCommands } from './commands/bots.ts';
import { addChangeCommands } from './commands/changes.ts';
import { addCiCommands } from './commands/ci.ts';
import { addFeedCommands } from './commands/feeds.ts';
import { addGoalCommands } from './commands/goals.ts';
import { addInstructionCommands } from './commands/instructions.ts';
import { addLoopCommands } from './commands/loops.ts';
import { addMailCommands } from './commands/mail.ts';
import { addMeetingCommands } from './commands/meetings.ts';
import { addMovingInCommands } from './commands/moving-in.ts';
import { addMrReviewCommands } from './commands/mr-reviews.ts';
import { addProjectCommands } from './commands/projects.ts';
import { addResearchCommands } from './commands/research.ts';
import { addReviewCommands } from './commands/review.ts';
import { addRunCommands } from './commands/runs.ts';
import { addSettingsCommands } from './commands/settings.ts';
import { addStatusCommands } from './commands/status.ts';
import { createSession, EXIT, type Session, type Terminal } from './session.ts';

export interface CommandOptions {
  readonly startApp: StartApp;
  /** This process's own streams and environment, unless given. */
  readonly terminal?: Terminal;
}

const SECTIONS = {
  'Every day:': [
    addStatusCommands,
    addRunCommands,
    addReviewCommands,
    addGoalCommands,
    addChangeCommands,
    addCiCommands,
    addMrReviewCommands,
    addMailCommands,
    addFeedCommands,
    addMeetingCommands,
    addResearchCommands,
    addAssistantCommands,
  ],
  'Setting up:': [
    addAgentCommands,
    addAccountCommands,
    addLoopCommands,
    addProjectCommands,
    addInstructionCommands,
    addBotCommands,
  ],
  'The app:': [addAppCommands, addSettingsCommands, addMovingInCommands, addBackupCommands],
};

const AFTERWORD = `
Exit status: 0 done, 1 failed, 2 wrong usage, 3 waiting.
To try it with no account: loopx sample && loopx run sample`;

/** Runs one `loopx` command and gives its exit status. By then all of its output is written. */
export async function runCommand(args: readonly string[], options: CommandOptions): Promise<number> {
  const program = new Command('loopx');
  // Known before parsing, since that may stop at an earlier argument.
  const wantsJson = args.find((arg) => arg === '--json' || arg === '--') === '--json';
  const session = createSession(options.terminal ?? process, options.startApp, wantsJson);
  const printed = describeProgram(program, session);
  try {
    await program.parseAsync(args, { from: 'user' });
  } catch (error) {
    if (error instanceof CommanderError) reportUsage(error, printed.join('').trimEnd(), session);
    else session.reportProblem(toProblem(error));
  }
  return session.close();
}

/** Returns what commander would have printed, which `--json` may have to wrap. */
function describeProgram(program: Command, session: Session): string[] {
  const printed: string[] = [];
  const keep = (text: string) => void printed.push(text);
  program
    .description('Loop X runs scheduled loops on your agent CLIs. This command starts it when needed.')
    .version(manifest.version)
    .option('--json', 'print exactly one JSON value')
    .configureOutput({ writeOut: keep, writeErr: keep, outputError: () => undefined })
    .configureHelp({ showGlobalOptions: true })
    .addHelpText('after', AFTERWORD)
    .exitOverride();
  for (const [heading, adders] of Object.entries(SECTIONS)) {
    program.commandsGroup(heading);
    for (const addCommands of adders) addCommands(program, session);
  }
  program.helpCommand('help [command]', 'show help for a command');
  return printed;
}

function reportUsage(error: CommanderError, printed: string, session: Session): void {
  if (error.exitCode !== EXIT.done) session.reportProblem(usageProblem(error, printed));
  else session.report(error.code === 'commander.version' ? { version: printed } : { help: printed }, printed);
}

function usageProblem({ code, message }: CommanderError, help: string): Problem {
  if (code === 'commander.help') return { kind: 'invalid', message: 'Name a command.', fix: `\n${help}` };
  const [cause = '', suggestion] = message
    .replace(/^error: (.)/, (_, first: string) => first.toUpperCase())
    // A secret that was given as an argument by mistake must not end up in a log.
    .replace(/^(Unknown option '[^=']*)=.*/s, "$1'")
    .replace(/^(Too many arguments .*? got \d+):.*/s, '$1')
    .split(/\n\((Did you mean .*)\)$/);
  return {
    kind: 'invalid',
    message: cause.replace(/\.?$/, '.'),
    fix: suggestion ?? 'Add --help to see how the command is used.',
  };
}
