import { type AgentProbe, AGENTS, type AgentSetup } from '../../core/agents.ts';
import { toProblem } from '../../core/problem.ts';
import { afterAwake } from '../process/awake-clock.ts';
import type { ProcessContext } from '../process/context.ts';
import { promptForRetry, strictSchema } from './answer.ts';
import { callOnce, type Watch } from './call.ts';
import { type Cli, type Question, takesTasks } from './driver.ts';
import { locate } from './locate.ts';
import { requireLogin } from './login.ts';
import { agentError, refuseMode } from './problems.ts';
import { checkTasks } from './self-check.ts';
import type { AgentTask } from './task.ts';
import { askVersion } from './version.ts';
import { withRealPaths } from './walls.ts';

/** Has the agent do one task, and returns an answer that fits its schema. Anything else throws a problem. */
export async function askAgent<Answer>(
  context: ProcessContext,
  setup: AgentSetup,
  task: AgentTask<Answer>,
): Promise<Answer> {
  if (!AGENTS[setup.name].modes.includes(task.access.mode)) refuseMode(setup.name);
  const cli = await locate(context, setup);
  await selfCheck(cli, task.access.mode === 'research' ? 'research' : 'sealed');
  await requireLogin(cli);

  const question: Question = {
    access: await withRealPaths(task.access),
    instructions: task.instructions,
    prompt: task.prompt.toWellFormed(),
    images: task.images,
    schema: strictSchema(task.answer),
  };
  const deadline = new AbortController();
  const cancelDeadline = afterAwake(task.timeoutMs, () => deadline.abort());
  const watch = { ...task, deadline: deadline.signal };
  try {
    const given = await call(cli, question, watch);
    const first = task.answer.safeParse(given);
    if (first.success) return first.data;

    const prompt = promptForRetry(question.prompt, given, first.error);
    const second = task.answer.safeParse(await call(cli, { ...question, prompt }, watch));
    if (second.success) return second.data;
    throw agentError(cli, { kind: 'bad-answer' });
  } finally {
    cancelDeadline();
  }
}

/** Whether the CLI is installed, signed in and supported, with the fix if not. It makes no model call. */
export async function probeAgent(context: ProcessContext, setup: AgentSetup): Promise<AgentProbe> {
  let probe: AgentProbe = { installed: false, signedIn: false };
  try {
    const cli = await locate(context, setup, askVersion);
    probe = { ...probe, installed: true, foundAt: cli.path, version: cli.version || undefined };
    probe = { ...probe, login: await requireLogin(cli), signedIn: true };
    await selfCheck(cli, 'sealed');
    return probe;
  } catch (error) {
    context.signal.throwIfAborted();
    return { ...probe, problem: { ...toProblem(error), agent: setup.name } };
  }
}

// The other CLIs do a task as a session of one message. Its libraries are loaded only for them.
async function call(cli: Cli, question: Question, watch: Watch): Promise<unknown> {
  if (takesTasks(cli)) return callOnce(cli, question, watch);
  const { callInSession } = await import('../sessions/task.ts');
  return callInSession(cli, question, watch);
}

async function selfCheck(cli: Cli, mode: 'sealed' | 'research'): Promise<void> {
  if (takesTasks(cli)) return checkTasks(cli, mode);
  const { checkSessions } = await import('../sessions/self-check.ts');
  return checkSessions(cli);
}
