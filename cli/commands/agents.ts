import { Argument, type Command } from 'commander';
import { AgentName, isConfined, isMainAgent } from '../../core/agents.ts';
import type { AgentView } from '../../core/api/agents.ts';
import { fail } from '../../core/problem.ts';
import { parseAssignment, type Assignment } from '../../core/settings-text.ts';
import { absolutePath, append, collect, wholeNumber } from '../arguments.ts';
import type { Session } from '../session.ts';
import { facts, indent, lines, paragraphs, problemText, section, table, when } from '../text/layout.ts';
import { outcomesText, usageText } from '../text/runs.ts';

interface SetOptions {
  readonly path?: string;
  readonly model?: string;
  readonly env?: Assignment[];
  readonly arg?: string[];
  readonly host?: string[];
  readonly loginFile?: string[];
}

const MID_TURN = {
  queues: 'a message waits for the next turn',
  steers: 'a message joins the turn under way',
};

export function addAgentCommands(program: Command, { api, report, terminal }: Session): void {
  const agent = program.command('agent').description('see and set up the agent CLIs');

  agent
    .command('list')
    .description('look for each CLI and whether it is signed in')
    .action(async () => {
      const agents = await api('agent.list', { fresh: true });
      const absent = agents.filter(({ name, installed, path }) => !installed && !path && !isMainAgent(name));
      const rows = absent.map(({ name, title, modes, midTurn }) => [name, title, modes.join(', '), midTurn]);
      report(
        agents,
        paragraphs(
          ...agents.filter((each) => !absent.includes(each)).map(agentText),
          table(['not installed', 'title', 'modes', 'mid-turn'], rows),
        ),
      );
    });

  agent
    .command('set')
    .description('change what is given; an empty value clears it')
    .addArgument(new Argument('<name>').choices(AgentName.options))
    .option('--path <path>', 'the program to run')
    .option('--model <model>', 'the model for loops that name none')
    .option(
      '--env <name=value>',
      'a variable, kept as a secret; a name alone takes its value from this shell',
      (text: string, earlier?: Assignment[]) => [...(earlier ?? []), variable(text, terminal.env)],
    )
    .option('--arg <argument>', 'for a confined agent: what makes it speak ACP; repeat it for each', append)
    .option('--host <host>', 'for a confined agent: a host that it may reach', collect)
    .option(
      '--login-file <path>',
      'for a confined agent: a file in your home folder that holds its login',
      append,
    )
    .action(async (name: AgentName, options: SetOptions) => {
      const changed = await api('agent.set', {
        args: options.arg?.filter(Boolean),
        hosts: options.host?.filter(Boolean),
        loginFiles: options.loginFile?.filter(Boolean).map((path) => fromHome(path, terminal.env.HOME)),
        name,
        path: options.path?.includes('/') ? absolutePath(options.path) : options.path,
        model: options.model,
        env: options.env && Object.fromEntries(options.env),
      });
      report(changed, agentText(changed));
    });

  program
    .command('usage')
    .description('show subscription use, and runs and tokens by day')
    .option('--days <count>', 'how far back to look', wholeNumber(366), 7)
    .action(async (options: { days: number }) => {
      const [agents, days] = await Promise.all([api('agent.list', {}), api('run.figures', options)]);
      const rows = days.map((day) => [
        day.day,
        day.loop,
        `${day.runs}`,
        outcomesText(day.outcomes),
        usageText(day.usage),
      ]);
      report(
        { agents: agents.map(({ name, windows, limitedUntil }) => ({ name, windows, limitedUntil })), days },
        paragraphs(
          ...agents
            .filter(({ name, installed }) => installed || isMainAgent(name))
            .map((each) => section(each.title, allowanceText(each) || 'No use has been reported.')),
          table(['day', 'loop', 'runs', 'outcomes', 'usage'], rows) || 'Nothing ran in that time.',
        ),
      );
    });
}

/** A shell has already put the home folder in place of `~`. */
function fromHome(path: string, home: string | undefined): string {
  return home && path.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : path;
}

function variable(text: string, env: NodeJS.ProcessEnv): Assignment {
  if (text.includes('=')) return parseAssignment(text);
  const value = Object.hasOwn(env, text) ? env[text] : undefined;
  // What was typed may be the secret itself, so it is not repeated.
  return value
    ? [text, value]
    : fail('invalid', 'Give --env NAME=VALUE, or the name of an exported variable.');
}

function agentText(agent: AgentView): string {
  const ready = agent.login ? `signed in with a ${agent.login}` : 'installed';
  const login = agent.signedIn ? ready : 'not signed in';
  const details = facts({
    Program: agent.foundAt ?? agent.path,
    Version: agent.version,
    Model: agent.model,
    Modes: agent.modes.join(', '),
    'Mid-turn': MID_TURN[agent.midTurn],
    'Not enforced': isConfined(agent.name) ? 'it keeps its own tools, which can read its login' : undefined,
    Arguments: agent.args?.join(' '),
    Hosts: agent.hosts?.join(', '),
    'Login files': agent.loginFiles?.join(', '),
    Variables: agent.envNames.join(', '),
  });
  return lines(
    `${agent.name} (${agent.title}): ${agent.installed ? login : 'not installed'}`,
    indent(lines(details, allowanceText(agent), problemText(agent.problem))),
  );
}

function allowanceText({ windows, limitedUntil }: AgentView): string {
  return lines(
    ...windows.map(
      ({ window, used, resetsAt }) =>
        `${Math.round(used * 100)}% of the ${window} allowance is used. It resets at ${when(resetsAt)}.`,
    ),
    limitedUntil && `At its limit until ${when(limitedUntil)}.`,
  );
}
