import { once } from 'node:events';
import { type AgentName, AGENTS } from '../../core/agents.ts';
import { MINUTE } from '../../core/basics.ts';
import { t } from '../../core/i18n/index.ts';
import { fail, type Problem, ProblemError } from '../../core/problem.ts';
import type { AssistantTurn } from '../../core/protocol/assistant.ts';
import type { Job } from '../runtime/job.ts';
import { writePrompt } from '../runtime/prompt.ts';
import { startSession } from '../sessions/index.ts';
import type { Session, SessionEvent } from '../sessions/session.ts';
import instructions from './instructions.md?raw';
import { assistantTools } from './tools.ts';

const TURN_LIMIT = 5 * MINUTE;
/** Main refuses well before this. An agent that keeps asking all the same is cut off. */
const MOST_TOOL_CALLS = 60;
/** Pieces of an answer that come within this many milliseconds go to main as one. */
const GATHER_MS = 80;

/** Takes a conversation's turns as main hands them out, in one agent process that ends with the last. */
export async function talk(job: Job, agent: AgentName): Promise<void> {
  const stopped = once(job.signal, 'abort').then(() => undefined);
  let session: Session | undefined;
  let turn = { text: '', calls: 0 };
  let gathering: NodeJS.Timeout | undefined;

  function say(isFinal: boolean): Promise<void> {
    clearTimeout(gathering);
    gathering = undefined;
    return job.host('assistant.say', { text: turn.text, isFinal });
  }

  // A call to main that fails means that the job is ending, which the turn finds out by itself.
  function onEvent(event: SessionEvent): void {
    if (event.type === 'call') job.host('assistant.used', event.call).catch(() => undefined);
    if (event.type === 'tool' && ++turn.calls > MOST_TOOL_CALLS) void session?.interrupt();
    if (event.type !== 'text') return;
    turn.text += event.text;
    gathering ??= setTimeout(() => void say(false).catch(() => undefined), GATHER_MS);
  }

  async function open(): Promise<Session> {
    await session?.stop();
    const setup = await job.host('agent.setup', { name: agent });
    const tools = assistantTools(job);
    // Only the owner speaks here, and main never picks a confined agent by itself.
    const terms = { admitsConfined: true, turnTimeoutMs: TURN_LIMIT };
    return startSession(job, setup, { ...terms, instructions, tools, onEvent });
  }

  /** Passes the owner's next message into the turn under way. One that comes too late stays in main's queue. */
  async function steer(): Promise<void> {
    const current = turn;
    const more = await job.host('assistant.more', {});
    if (!more || turn !== current) return;
    const { id } = more;
    const onJoin = () =>
      void job
        .host('assistant.joined', { id })
        .then(steer)
        .catch(() => undefined);
    await session?.send({ id, text: messageOf({ ...more, history: '' }), onJoin });
  }

  try {
    for (;;) {
      const next = await Promise.race([job.host('assistant.next', {}), stopped]);
      if (!next) return;
      turn = { text: '', calls: 0 };
      const warm = session?.snapshot().state === 'idle' ? session : undefined;
      session = warm ?? (await open());
      const text = messageOf(warm ? { ...next, history: '' } : next);
      const settled = session.send({ id: next.id, text });
      if (AGENTS[agent].midTurn === 'steers') steer().catch(() => undefined);
      const settlement = await Promise.race([settled, stopped]);
      if (!settlement) return;
      await say(settlement.status === 'answered');
      if (settlement.status === 'failed') throw new ProblemError(withoutTimeline(settlement.problem));
      if (settlement.status === 'interrupted')
        fail('bad-answer', t('The agent kept looking and gave no answer.'), {
          fix: t('Ask something narrower.'),
        });
    }
  } finally {
    await session?.stop();
    clearTimeout(gathering);
  }
}

/** Earlier answers may repeat what outsiders wrote, so the history is data too. */
function messageOf({ now, history, cards, question }: AssistantTurn): string {
  const parts = [
    { what: 'this conversation so far', text: history },
    { what: 'the cards so far', text: cards },
  ].filter(({ text }) => text);
  return [
    `It is ${now}.`,
    ...(parts.length > 0 ? [writePrompt(parts)] : []),
    `The owner says:\n${question}`,
  ].join('\n\n');
}

/** For a crash or a refused request, the usual advice points to a run's timeline. A conversation has none. */
function withoutTimeline(problem: Problem): Problem {
  if (problem.command || (problem.kind !== 'internal' && problem.kind !== 'unsupported')) return problem;
  return { ...problem, fix: t('Check the agent and its model in Settings, or choose another agent.') };
}
