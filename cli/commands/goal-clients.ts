import { Option, type Command } from 'commander';
import type { GateView, ReportResult } from '../../core/api/goals.ts';
import type { Decision } from '../../core/goals/goal.ts';
import { Scope, TodoDraft } from '../../core/goals/proposals.ts';
import { fail, toProblem } from '../../core/problem.ts';
import { parseInput } from '../../core/protocol/rpc.ts';
import { append, wholeNumber } from '../arguments.ts';
import { readText, textOrInput } from '../input.ts';
import { EXIT, type Exit, type Session } from '../session.ts';
import { claimText, decisionText, gateLine, reportText } from '../text/goal-clients.ts';
import { goalText } from '../text/goals.ts';

// The tools of `loopx mcp`, for a script.

interface GateOptions {
  todo?: string;
  option?: string[];
  path?: string;
  host?: string;
  effect?: string;
  turns?: number;
  tokens?: number;
}

const anyNumber = wholeNumber(1e10);

export function addClientCommands(goal: Command, session: Session): void {
  goal.commandsGroup('For a script that takes the turns:');
  addTurnCommands(goal, session);
  addProposingCommands(goal, session);
}

function addTurnCommands(goal: Command, { api, report, terminal }: Session): void {
  const onLease = (name: string, description: string): Command =>
    goal.command(name).description(description).argument('<id>').argument('<fence>', 'from claim', anyNumber);
  const tell = (result: ReportResult): void => report(result, reportText(result), exitAfterReport(result));

  goal
    .command('should-run <id>')
    .description('exit with 0 if a turn is due, 3 if it has to wait, and 1 if the goal has ended')
    .action(async (id: string) => {
      const decision = await api('goal.shouldRun', { id });
      report(decision, decisionText(decision), exitAfterDecision(decision));
    });

  goal
    .command('claim <id> [todo]')
    .description('lease a todo, with a worktree and a packet; exit with 3 if none is free')
    .option('--as <name>', 'who you are, for the timeline', 'script')
    .action(async (id: string, todo: string | undefined, { as: client }: { as: string }) => {
      try {
        const claim = await api('goal.claim', { id, todo, client });
        report(claim, claimText(claim));
      } catch (error) {
        const problem = toProblem(error);
        if (problem.kind !== 'conflict') throw error;
        // Waiting brings neither a plan nor an ended goal back.
        const decision = await api('goal.shouldRun', { id });
        if (exitAfterDecision(decision) === EXIT.failed || decision.steps[0]?.step === 'plan') throw error;
        report({ error: problem }, problem.message, EXIT.waiting);
      }
    });

  onLease('renew', 'give a lease another full term').action(async (id: string, fence: number) => {
    const renewed = await api('goal.renew', { id, fence });
    report(renewed, `Expires: ${renewed.until}`);
  });

  onLease('report', 'hand the worktree in; exit with 0 only if Loop X verifies it')
    .option('--summary <text>', 'the approach that you took, or - to read it from standard input', '')
    .option('--tokens <count>', 'what the turn used', (text) => (text === '0' ? 0 : anyNumber(text)))
    .action(async (id: string, fence: number, { summary, tokens }: { summary: string; tokens?: number }) =>
      tell(await api('goal.report', { id, fence, tokens, summary: await textOrInput(summary, terminal) })),
    );

  onLease('verdict', 'wait for the answer to a report, or hear it again').action(
    async (id: string, fence: number) => tell(await api('goal.verdict', { id, fence })),
  );
}

function addProposingCommands(goal: Command, { api, report, terminal }: Session): void {
  goal
    .command('plan <id>')
    .description('propose todos, from a JSON list on standard input')
    .option('--replace', 'drop the todos that are open')
    .addHelpText('after', '\nExample: [{"id": "api", "title": "Add the API", "check": "npm test -- api"}]')
    .action(async (id: string, { replace }: { replace?: boolean }) => {
      const todos = parseInput(TodoDraft.strict().array(), jsonIn(await readText(terminal)), 'todos');
      const planned = await api('goal.plan', { id, todos, replace });
      report(planned, goalText(planned));
    });

  goal
    .command('dead-end <id> <approach> <why>')
    .description('record what cannot work, for every later turn')
    .option('--todo <id>', 'the todo that it was tried for')
    .action(async (id: string, approach: string, why: string, { todo }: { todo?: string }) => {
      await api('goal.deadEnd', { id, todo, approach, why });
      report({ recorded: true }, 'Recorded.');
    });

  goal
    .command('raise-gate <id> <question>')
    .description('ask the owner; exit with 3 while it is open, 0 once answered, and 1 if denied')
    .option('--todo <id>', 'the todo that stops until the answer')
    .option('--option <text>', 'a possible answer; may be repeated', append)
    .option('--path <path>', 'ask to change this')
    .option('--host <host>', 'ask to reach this')
    .addOption(new Option('--effect <kind>', 'ask to publish early').choices(['branch.push', 'change.open']))
    .option('--turns <count>', 'ask for more turns', anyNumber)
    .option('--tokens <count>', 'ask for more tokens', anyNumber)
    .action(async (id: string, question: string, { todo, option: options, ...wanted }: GateOptions) => {
      const gate = await api('goal.raiseGate', { id, todo, question, options, scope: scopeOf(wanted) });
      report(gate, gateLine(gate), exitAfterGate(gate));
    });
}

function scopeOf({ turns, tokens, ...named }: Omit<GateOptions, 'todo' | 'option'>): Scope | undefined {
  const [scope, second] = [
    ...Object.entries(named).map(([kind, value]) => ({ kind, [kind]: value })),
    ...(turns || tokens ? [{ kind: 'budget', turns, tokens }] : []),
  ];
  if (second) fail('invalid', 'A gate asks for one thing.', { fix: 'Raise one for each.' });
  return scope && parseInput(Scope, scope);
}

function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return fail('invalid', 'Standard input is not JSON.', { fix: 'Add --help to see an example.' });
  }
}

function exitAfterDecision({ answer }: Decision): Exit {
  if (answer === 'run') return EXIT.done;
  return answer === 'done' || answer === 'cancelled' ? EXIT.failed : EXIT.waiting;
}

function exitAfterReport({ verdict }: ReportResult): Exit {
  if (verdict === 'verified') return EXIT.done;
  return verdict === undefined || verdict === 'asked' ? EXIT.waiting : EXIT.failed;
}

function exitAfterGate({ state, answer }: GateView): Exit {
  if (state === 'open') return EXIT.waiting;
  return state === 'answered' && answer?.choice !== 'deny' ? EXIT.done : EXIT.failed;
}
