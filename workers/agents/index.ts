import { type AgentName, type AgentProbe, AGENTS, type AgentSetup } from '../../core/agents.ts';
import { t } from '../../core/i18n/index.ts';
import { fail, toProblem } from '../../core/problem.ts';
import { afterAwake } from '../process/awake-clock.ts';
import type { ProcessContext } from '../process/context.ts';
import { promptForRetry, strictSchema } from './answer.ts';
import { callOnce } from './call.ts';
import { claude } from './claude/index.ts';
import { codex } from './codex/index.ts';
import { type Cli, type Driver, hasOwnKey, type Question } from './driver.ts';
import { locate } from './locate.ts';
import { agentError } from './problems.ts';
import { ensureSelfChecked } from './self-check.ts';
import type { AgentTask } from './task.ts';
import { withRealPaths } from './walls.ts';

const DRIVERS: Readonly<Partial<Record<AgentName, Driver>>> = { claude, codex };

export function driverOf(name: AgentName): Driver {
  return DRIVERS[name] ?? refuseMode(name);
}

export function refuseMode(name: AgentName): never {
  fail(
    'unsupported',
    t('{{agent}} cannot enforce the limits that this work needs.', { agent: AGENTS[name].title }),
    {
      fix: t('Choose another agent.'),
      agent: name,
    },
  );
}

/** Has the agent do one task, and returns an answer that fits its schema. Anything else throws a problem. */
export async function askAgent<Answer>(
  context: ProcessContext,
  setup: AgentSetup,
  task: AgentTask<Answer>,
): Promise<Answer> {
  if (!AGENTS[setup.name].modes.includes(task.access.mode)) refuseMode(setup.name);
  const cli = await locate(context, driverOf(setup.name), setup);
  await ensureSelfChecked(cli, task.access.mode === 'research' ? 'research' : 'sealed');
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
    const given = await callOnce(cli, question, watch);
    const first = task.answer.safeParse(given);
    if (first.success) return first.data;

    const prompt = promptForRetry(question.prompt, given, first.error);
    const second = task.answer.safeParse(await callOnce(cli, { ...question, prompt }, watch));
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
    const cli = await locate(context, driverOf(setup.name), setup);
    probe = { ...probe, installed: true, foundAt: cli.path, version: cli.version };
    probe = { ...probe, login: await requireLogin(cli), signedIn: true };
    await ensureSelfChecked(cli, 'sealed');
    return probe;
  } catch (error) {
    context.signal.throwIfAborted();
    return { ...probe, problem: { ...toProblem(error), agent: setup.name } };
  }
}

/** Asked before every task, because a key that the CLI stored by itself would be spent without a word. */
export async function requireLogin(cli: Cli): Promise<'subscription' | 'key'> {
  if (hasOwnKey(cli)) return 'key';
  const login = await cli.driver.login(cli);
  if (login === 'subscription') return login;
  throw agentError(cli, { kind: login === 'key' ? 'unwanted-key' : 'signed-out' });
}
