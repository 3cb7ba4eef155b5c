import { Option, type Command } from 'commander';
import type { GoalView, TurnResult } from '../../core/api/goals.ts';
import type { Settings } from '../../core/basics.ts';
import { describeFields } from '../../core/fields.ts';
import { GoalSettings } from '../../core/goals/settings.ts';
import { fail } from '../../core/problem.ts';
import { hasEnded } from '../../core/runs.ts';
import { applySettings, type Assignment } from '../../core/settings-text.ts';
import { absolutePath, append, collect, noWaitOption, setOption, wholeNumber } from '../arguments.ts';
import { EXIT, type Exit, type Session } from '../session.ts';
import { goalsTable, goalText, statusLine, timelineText, turnText } from '../text/goals.ts';
import { fieldsTable, lines } from '../text/layout.ts';
import { addClientCommands } from './goal-clients.ts';
import { addMcpCommand } from './mcp.ts';

interface GoalOptions {
  repo?: string;
  check?: string[];
  set?: Assignment[];
  start?: boolean;
}

export function addGoalCommands(program: Command, session: Session): void {
  const goal = program.command('goal').description('set long work going, and keep it on course');
  addSettingCommands(goal, session);
  addReadingCommands(goal, session);
  addSteeringCommands(goal, session);
  addClientCommands(goal, session);
  addMcpCommand(program, session);
}

function addSettingCommands(goal: Command, { api, report }: Session): void {
  const add = goal
    .command('add <id>')
    .description('add a goal; its first turn comes after a minute')
    .option('--repo <folder>', 'a git repository or a plain folder')
    .option('--account <id>', 'a code host, in place of --repo')
    .option('--project <path>', 'the project on that code host')
    .option('--start', 'take the first turn at once');
  withSettingOptions(add).action(async (id: string, { start, ...options }: GoalOptions) => {
    const added = await api('goal.add', { id, settings: settingsFrom(options), start });
    report(added, lines(`Added the goal ${id}.`, added.reason, `To follow it: loopx goal show ${id}`));
  });

  withSettingOptions(
    goal.command('set <id>').description('change a goal’s checks, scope, budget or agent'),
  ).action(async (id: string, options: GoalOptions) => {
    const { settings } = await api('goal.show', { id });
    const changed = await api('goal.update', { id, settings: settingsFrom(options, settings) });
    report(changed, statusLine(changed));
  });

  goal
    .command('remove <id>')
    .description('forget a goal that has ended; its branch stays')
    .action(async (id: string) => {
      await api('goal.remove', { id });
      report({ removed: id }, `Removed the goal ${id}.`);
    });
}

function addReadingCommands(goal: Command, { api, report }: Session): void {
  goal
    .command('list')
    .description('list the goals')
    .action(async () => {
      const goals = await api('goal.list', {});
      report(goals, goalsTable(goals) || 'There is no goal yet.');
    });

  goal
    .command('show <id>')
    .description('show its todos, budget, gates and timeline')
    .action(async (id: string) => {
      const shown = await api('goal.show', { id });
      report(shown, goalText(shown));
    });

  goal
    .command('timeline <id>')
    .description('list each decision and what came of it')
    .option('--limit <count>', 'how many of the newest', wholeNumber(5000), 200)
    .action(async (id: string, { limit }: { limit: number }) => {
      const entries = await api('goal.timeline', { id, limit });
      report(entries, timelineText(entries));
    });

  goal
    .command('packet <id> [todo]')
    .description('print all that the next turn will be told')
    .action(async (id: string, todo: string | undefined) => {
      const answer = await api('goal.packet', { id, todo });
      report(answer, answer.packet);
    });

  goal
    .command('progress <id>')
    .description('print its PROGRESS.md')
    .action(async (id: string) => {
      const progress = await api('goal.progress', { id });
      report(progress, progress.text.trimEnd());
    });
}

function addSteeringCommands(goal: Command, { api, report }: Session): void {
  const tell = (changed: GoalView): void => report(changed, statusLine(changed));

  goal
    .command('turn <id>')
    .description('take one turn now, or join the one under way, and wait for its end')
    .addOption(noWaitOption('turn'))
    .action(async (id: string, { wait }: { wait: boolean }) => {
      const result = await api('goal.turn', { id, wait });
      report(result, turnText(result), wait || !result.turn ? exitAfter(result) : EXIT.done);
    });

  goal
    .command('answer <id> <gate> [choice]')
    .description('answer a gate with one of its options; the gate may be left out when only one is open')
    .option('--note <text>', 'words for the later turns')
    .action(async (id: string, first: string, second: string | undefined, { note }: { note?: string }) => {
      const gate = second === undefined ? onlyOpenGate(await api('goal.show', { id }), first) : first;
      const answered = await api('goal.answer', { id, gate, choice: second ?? first, note });
      report(answered, `Answered ${gate}: ${answered.answer?.label}`);
    });

  goal
    .command('revoke <id> <gate>')
    .description('take back what a gate granted')
    .action(async (id: string, gate: string) => {
      const revoked = await api('goal.revoke', { id, gate });
      report(revoked, `Revoked: ${revoked.grants}`);
    });

  goal
    .command('redirect <id> <text...>')
    .description('give it a new direction, which every later turn is told')
    .action(async (id: string, words: string[]) =>
      tell(await api('goal.redirect', { id, text: words.join(' ') })),
    );

  const switches = {
    pause: 'let the turn under way finish, and start no other',
    resume: 'go on after a pause',
    cancel: 'stop it for good, and push nothing',
  };
  for (const name of ['pause', 'resume', 'cancel'] as const) {
    goal
      .command(`${name} <id>`)
      .description(switches[name])
      .action(async (id: string) => tell(await api(`goal.${name}`, { id })));
  }
}

function withSettingOptions(command: Command): Command {
  return command
    .option('--objective <text>', 'what is to be achieved')
    .option('--check <command>', 'an acceptance check; may be repeated', append)
    .option('--scope <path>', 'a path that it may change; may be repeated', append)
    .option('--setup <command>', 'installs what the checks need')
    .option('--runner <command>', 'takes the turns in place of an agent, with the packet on standard input')
    .option('--native', 'leave the turns to your own tools')
    .option('--agent <name>', 'the CLI that takes the turns')
    .option('--reviewer <name>', 'the CLI that reviews each change, or none')
    .option('--max-turns <count>', 'turns in all (20)', wholeNumber(2000))
    .option('--max-tokens <count>', 'tokens in all', wholeNumber(Number.MAX_SAFE_INTEGER))
    .option('--parallel <count>', 'todos side by side (1)', wholeNumber(8))
    .option('--notify <account>', 'a channel for its questions and its result', collect)
    .addOption(new Option('--writes <mode>', 'whether to ask before pushing').choices(['act', 'ask']))
    .addOption(setOption('any other setting'))
    .addHelpText('after', () => `\n${fieldsTable(describeFields(GoalSettings))}`);
}

function settingsFrom({ set = [], repo, check, ...named }: GoalOptions, before: Settings = {}): Settings {
  const flags = { ...named, ...(repo && { repo: absolutePath(repo) }), ...(check && { checks: check }) };
  return applySettings(describeFields(GoalSettings), { ...before, ...flags }, set, absolutePath);
}

/** A turn that was taken is a command that worked, whether or not its change was verified. */
export function exitAfter({ status, turn }: TurnResult): Exit {
  if (turn?.status === 'failed' || turn?.status === 'stopped' || status === 'cancelled') return EXIT.failed;
  return status === 'done' || (turn && hasEnded(turn.status)) ? EXIT.done : EXIT.waiting;
}

function onlyOpenGate({ id, gates }: GoalView, choice: string): string {
  const open = gates.filter(({ state }) => state === 'open').map((gate) => gate.id);
  const [only] = open;
  if (!only) return fail('conflict', 'No gate of this goal is open.');
  if (open.length === 1 && !gates.some((gate) => gate.id === choice)) return only;
  return fail('invalid', `Give both a gate (${open.join(', ')}) and an answer.`, {
    fix: `See loopx goal show ${id}.`,
  });
}
