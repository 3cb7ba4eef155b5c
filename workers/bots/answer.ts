import { once } from 'node:events';
import { MINUTE } from '../../core/basics.ts';
import { t } from '../../core/i18n/index.ts';
import { fail, isTransient, ProblemError, toProblem } from '../../core/problem.ts';
import type { ChatTurn, Conversation } from '../../core/protocol/chat.ts';
import type { RunJob, RunResult } from '../../core/protocol/worker.ts';
import type { ItemReport } from '../../core/runs.ts';
import { createTurn } from '../runtime/desk.ts';
import type { Job } from '../runtime/job.ts';
import type { Desk, Turn } from '../runtime/loop.ts';
import { follow, meetsEveryItem } from '../runtime/turn.ts';
import { startSession } from '../sessions/index.ts';
import type { Session, SessionEvent, Tool } from '../sessions/session.ts';
import builtIn from './instructions.md?raw';
import { privateTools } from './private-tools.ts';
import { repositoryTools } from './repository-tools.ts';
import { threadTools } from './thread-tools.ts';
import type { Kit } from './kit.ts';

const TURN_LIMIT = 5 * MINUTE;
/** A budget counts questions, so one question must not be able to cost without end. */
const MOST_TOOL_CALLS = 40;

/** What the turn under way has come to. */
interface Progress {
  readonly desk: Desk;
  readonly given: { what: string; bytes: number }[];
  calls: number;
}

/** Takes a thread's turns as main hands them out, in one agent process that ends with the last. */
export async function answerThread(job: Job, run: RunJob, conversation: Conversation): Promise<RunResult> {
  const turn = createTurn(job, { ...run, only: undefined });
  const stopped = once(job.signal, 'abort').then(() => undefined);
  let progress: Progress | undefined;
  let session: Session | undefined;

  async function take(wake: ChatTurn, desk: Desk): Promise<ItemReport> {
    progress = { desk, given: [], calls: 0 };
    if (!session || session.snapshot().state === 'ended')
      session = await open(turn, conversation, () => progress);
    const settlement = await session.send({ id: wake.item.key, text: wakeText(turn, wake) });
    if (settlement.status === 'failed') throw new ProblemError(settlement.problem);
    job.signal.throwIfAborted();
    // Main decides the outcome and the summary, from what was really sent.
    return { outcome: 'answered', summary: '' };
  }

  try {
    for (;;) {
      job.signal.throwIfAborted();
      const wake = await Promise.race([job.host('chat.next', {}), stopped]);
      job.signal.throwIfAborted();
      if (!wake) return { problems: [], deferred: 0 };
      const task = { item: wake.item, work: (desk: Desk) => take(wake, desk) };
      const { did, problem } = await follow(turn, {
        ...wake.item,
        source: conversation.account,
        open: async () => task,
      });
      if (did === 'stopped') return { problems: [], deferred: 1 };
      if (problem && (meetsEveryItem(problem) || isTransient(problem))) throw new ProblemError(problem);
    }
  } finally {
    await session?.stop();
  }
}

async function open(
  turn: Turn,
  conversation: Conversation,
  now: () => Progress | undefined,
): Promise<Session> {
  const { job, loop, agent } = turn;
  const kit: Kit = { turn, conversation, record: (event) => now()?.desk.record(event) };
  const tools = [
    ...threadTools(kit),
    ...repositoryTools(kit),
    ...(conversation.reach === 'private' ? privateTools(kit) : []),
  ];
  const onEvent = (event: SessionEvent): void => {
    const progress = now();
    if (event.type === 'tool' && progress && ++progress.calls > 2 * MOST_TOOL_CALLS) void session.interrupt();
    if (event.type !== 'call') return;
    kit.record({
      type: 'agent-call',
      purpose: t('Answer in chat'),
      given: progress?.given ?? [],
      call: event.call,
    });
  };
  const setup = await job.host('agent.setup', { name: agent });
  const model = (agent === loop.agent && loop.model) || setup.model;
  const session = await startSession(
    job,
    { ...setup, model },
    {
      instructions: await job.host('mask', { text: instructionsOf(turn, conversation) }),
      tools: tools.map((tool) => guarded(tool, kit, now)),
      turnTimeoutMs: TURN_LIMIT,
      onEvent,
    },
  );
  return session;
}

/** Puts a tool on the receipt, masks its result, and keeps its errors from an agent that could repeat them: they name hosts and paths. */
function guarded(tool: Tool, { record, turn }: Kit, now: () => Progress | undefined): Tool {
  return {
    ...tool,
    async run(input) {
      const progress = now();
      const mayFinish = tool.name === 'send' || tool.name === 'read_thread';
      if (!progress || (progress.given.length >= MOST_TOOL_CALLS && !mayFinish))
        fail('refused', 'You have looked enough for one turn. Answer with what you have.');
      try {
        const result = await turn.job.host('mask', { text: await tool.run(input) });
        progress.given.push({ what: tool.name, bytes: Buffer.byteLength(result) });
        return result;
      } catch (error) {
        const { kind, message } = toProblem(error);
        record({ type: 'step', step: { kind: 'denied', text: `${tool.name}: ${message}` } });
        return fail(kind, kind === 'refused' ? message : 'That is not available now. The owner can see why.');
      }
    },
  };
}

function instructionsOf({ loop, instructions }: Turn, { reach }: Conversation): string {
  return [
    builtIn,
    loop.name && `Your name is ${loop.name}.`,
    reach === 'private'
      ? 'This is a direct message with your owner. To decide something, they send “review”, which Loop X answers itself.'
      : 'Others can read this thread. Your owner can ask about their own mail, calendar and loops only by direct message.',
    instructions.trim() && `## From the owner\n\n${instructions}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** Ids only: no word of anyone's is in it. */
function wakeText({ timeZone }: Turn, { cause, messages }: ChatTurn): string {
  const now = `It is ${new Date().toLocaleString('sv', { timeZone })} in ${timeZone}.`;
  return cause === 'reminder'
    ? `${now} Your reminder has come due, and nobody has replied.`
    : `${now} New in the thread: ${JSON.stringify(messages)}.`;
}
