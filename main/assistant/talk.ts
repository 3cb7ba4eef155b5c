import { type AgentName, AGENTS, agentsWith } from '../../core/agents.ts';
import { instant } from '../../core/basics.ts';
import { t } from '../../core/i18n/index.ts';
import { fail, toProblem } from '../../core/problem.ts';
import { agentView } from '../agents/probe.ts';
import { recordLimit } from '../agents/usage.ts';
import type { Context, Task } from '../context.ts';
import { runJob } from '../supervisor/job.ts';
import { talkCalls, type Talk } from './host-calls.ts';
import { changeExchange, conversationNamed, underWay } from './record.ts';

/** The conversations that have a worker. */
export type Talks = Map<string, Task>;

/** Sees to it that a conversation's queue is answered, by one worker at a time. */
export function attend(context: Context, talks: Talks, conversation: string): void {
  if (context.live.quitting || talks.has(conversation) || underWay(context, conversation).length === 0)
    return;
  const stop = new AbortController();
  const ended = hold(context, conversation, stop)
    .finally(() => talks.delete(conversation))
    // A message may have come while the worker was on its way out.
    .then(() => attend(context, talks, conversation))
    .catch((error: unknown) => context.log.error('assistant failed', { kind: toProblem(error).kind }));
  talks.set(conversation, { stop, ended });
}

/** One worker's life. Its grant is empty: it can open no account and perform no effect. */
async function hold(context: Context, conversation: string, stop: AbortController): Promise<void> {
  const [first] = underWay(context, conversation);
  const { signal } = stop;
  let talk: Talk | undefined;
  try {
    const agent = await agentOf(context, conversation);
    refuseAtLimit(context, agent);
    talk = { conversation, agent, signal };
    const grant = { accounts: [], effects: [] };
    const calls = talkCalls(context, talk);
    await runJob(context, { name: 'assistant.talk', input: { agent }, grant, calls, signal });
  } catch (error) {
    if (context.live.quitting) return;
    const problem = toProblem(error);
    if (talk && problem.kind === 'usage-limit') recordLimit(context, talk.agent, problem);
    for (const id of talk?.turn?.exchanges ?? (first ? [first.id] : []))
      changeExchange(context, id, { state: 'failed', problem });
  } finally {
    stop.abort();
  }
}

/**
 * A conversation keeps its agent, so that what was said goes to no second vendor unless the owner says so.
 * Only the owner picks a confined one.
 */
async function agentOf(context: Context, id: string): Promise<AgentName> {
  const chosen = conversationNamed(context, id).agent;
  if (chosen) return chosen;
  let nearest: AgentName | undefined;
  for (const name of agentsWith('tools')) {
    const { installed, signedIn, problem, limitedUntil } = await agentView(context, name, false);
    if (installed) nearest ??= name;
    if (!signedIn || problem || limitedUntil) continue;
    const conversation = conversationNamed(context, id);
    const agent = conversation.agent ?? name;
    context.ledger.conversations.put({ ...conversation, agent });
    return agent;
  }
  // None is ready. This one's failure tells the owner what to do.
  return nearest ?? 'claude';
}

function refuseAtLimit({ ledger, clock }: Context, agent: AgentName): void {
  const retryAt = ledger.agents.get(agent).limitedUntil;
  if (!retryAt || retryAt <= instant(clock.now())) return;
  fail('usage-limit', t('{{agent}} has reached its usage limit.', { agent: AGENTS[agent].title }), {
    agent,
    retryAt,
  });
}
