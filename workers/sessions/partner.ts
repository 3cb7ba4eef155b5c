import { addUsage, type AgentCall, NO_USAGE } from '../../core/agents.ts';
import { MINUTE, SECOND } from '../../core/basics.ts';
import type { Image } from '../../core/capabilities/issues.ts';
import { type Problem, ProblemError, toProblem } from '../../core/problem.ts';
import type { Cli } from '../agents/driver.ts';
import { agentError, type Trouble } from '../agents/problems.ts';
import { makePrivateFolder, remove } from '../agents/program.ts';
import { afterAwake, watchSleep } from '../process/awake-clock.ts';
import type { Partner } from './conversation.ts';
import { type AgentProcess, startProcess } from './process.ts';
import type { Connection, Start, TurnListener } from './protocol.ts';
import { PROTOCOLS } from './protocols/index.ts';
import { type ServedTool, serveTools } from './tool-server.ts';

const TIME_TO_START = MINUTE;
/** An interruption that reaches a CLI before it has begun the turn is lost, so it is repeated. */
const INTERRUPT_EVERY = SECOND / 2;

export interface Role {
  readonly mode: AgentCall['mode'];
  readonly instructions: string;
  readonly tools: readonly ServedTool[];
  /** They go with every message. */
  readonly images?: readonly Image[];
  onTool?(name: string): void;
  /** Once for each turn, however it ends. */
  onCall?(call: AgentCall): void;
  /** The CLI's own account of a failure. */
  onWords?(words: string): void;
}

/** Starts the agent and its tools, and holds all that must be gone when the session ends. */
export async function startPartner(cli: Cli, role: Role): Promise<Partner> {
  const lost = Promise.withResolvers<Problem>();
  const deferred: (() => Promise<void>)[] = [];
  let running: AgentProcess | undefined;
  let isClosed = false;
  let interrupting: NodeJS.Timeout | undefined;
  /** The turn under way. Its tools are shut as soon as it is asked to end. */
  let turn:
    { readonly call: AgentCall; readonly sleep: ReturnType<typeof watchSleep>; mayAct: boolean } | undefined;

  const folder = await makePrivateFolder(cli.context);
  const tools = await serveTools(role.tools, (name) => {
    if (turn?.mayAct) role.onTool?.(name);
    return turn?.mayAct ?? false;
  });

  function shutTools(): void {
    if (turn) turn.mayAct = false;
  }

  function lose(trouble: Trouble): void {
    shutTools();
    lost.resolve(agentError(cli, trouble, turn?.sleep.slept()).problem);
  }

  function endTurn(): void {
    const ended = turn;
    clearInterval(interrupting);
    interrupting = undefined;
    turn = undefined;
    ended?.sleep.stop();
    if (ended) role.onCall?.(ended.call);
  }

  const spawn: Start['spawn'] = (launch, onLine) => {
    if (isClosed) return () => undefined;
    running = startProcess(cli, launch, folder, onLine);
    running.exited.then(
      ({ trouble, stderr }) => {
        if (!isClosed) role.onWords?.(stderr);
        return lose(trouble);
      },
      (error: unknown) => lost.resolve(toProblem(error)),
    );
    return running.write;
  };

  async function close(): Promise<void> {
    isClosed = true;
    shutTools();
    await running?.end();
    tools.close();
    await Promise.allSettled(deferred.map((action) => action()));
    await remove(folder);
    endTurn();
  }

  let connection: Connection;
  const cancelDeadline = afterAwake(TIME_TO_START, () => lose({ kind: 'timeout' }));
  try {
    const defer = (action: () => Promise<void>) => void deferred.push(action);
    connection = await Promise.race([
      PROTOCOLS[cli.driver.name]({
        cli,
        instructions: role.instructions,
        tools,
        folder,
        spawn,
        defer,
        abort: lose,
      }),
      lost.promise.then((problem) => Promise.reject(new ProblemError(problem))),
    ]);
  } catch (error) {
    await close();
    throw error;
  } finally {
    cancelDeadline();
  }

  return {
    lost: lost.promise,
    close,
    steer: connection.steer,
    interrupt() {
      if (!turn) return;
      shutTools();
      connection.interrupt();
      interrupting ??= setInterval(() => connection.interrupt(), INTERRUPT_EVERY);
    },
    async turn(text, say) {
      const call: AgentCall = {
        agent: cli.driver.name,
        model: cli.model,
        mode: role.mode,
        promptBytes: Buffer.byteLength(role.instructions + text),
        usage: null,
        windows: [],
      };
      const sleep = watchSleep();
      turn = { call, sleep, mayAct: true };
      const [failure, words] = await new Promise<Parameters<TurnListener['end']>>((resolve) => {
        const listener = {
          ...recordIn(call, say),
          end: (...ending: Parameters<TurnListener['end']>) => resolve(ending),
        };
        connection.prompt(text, listener, role.images ?? []);
      });
      endTurn();
      if (words) role.onWords?.(words);
      if (failure) throw agentError(cli, failure, sleep.slept());
    },
  };
}

function recordIn(call: AgentCall, say: (text: string) => void): Omit<TurnListener, 'end'> {
  let [hasSpoken, gap] = [false, ''];
  return {
    text(more) {
      if (!more) return;
      say(gap + more);
      [hasSpoken, gap] = [true, ''];
    },
    paragraph: () => void (gap = hasSpoken ? '\n\n' : ''),
    model: (name) => void (call.model = name),
    usage: (more) => void (call.usage = addUsage(call.usage ?? NO_USAGE, more)),
    windows: (windows) => void (call.windows = windows),
  };
}
