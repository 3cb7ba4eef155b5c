import { PassThrough } from 'node:stream';
import type { AgentCall } from '../../core/agents.ts';
import { MINUTE } from '../../core/basics.ts';
import { type Problem, ProblemError, toProblem } from '../../core/problem.ts';
import type { Cli, Failure } from '../agents/driver.ts';
import { jsonLines } from '../agents/json-lines.ts';
import { agentError, type Trouble } from '../agents/problems.ts';
import { makePrivateFolder, remove } from '../agents/program.ts';
import { afterAwake } from '../process/awake-clock.ts';
import { runGuarded } from '../process/guarded.ts';
import type { Partner } from './conversation.ts';
import type { Connection, Protocol, Start } from './protocol.ts';
import type { SessionOptions } from './session.ts';
import { serveTools } from './tool-server.ts';

const TIME_TO_START = MINUTE;
const LAST_WORDS = 4000;

/** Starts the agent and its tools, and holds all that must be gone when the session ends. */
export async function startPartner(cli: Cli, protocol: Protocol, options: SessionOptions): Promise<Partner> {
  const lost = Promise.withResolvers<Problem>();
  const leave = new AbortController();
  let exited: Promise<void> = Promise.resolve();
  /** The turn under way. Its tools are shut once it is interrupted. */
  let turn: { call: AgentCall; mayAct: boolean } | undefined;

  const folder = await makePrivateFolder(cli.context);
  const tools = await serveTools(options.tools, (name) => {
    if (turn?.mayAct) options.onEvent({ type: 'tool', name });
    return turn?.mayAct ?? false;
  });

  function lose(trouble: Trouble): void {
    shutTools();
    lost.resolve(agentError(cli, trouble).problem);
  }

  function shutTools(): void {
    if (turn) turn.mayAct = false;
  }

  function reportCall(): void {
    const call = turn?.call;
    turn = undefined;
    if (call) options.onEvent({ type: 'call', call });
  }

  const spawn: Start['spawn'] = ({ args, env }, onLine) => {
    const input = new PassThrough().on('error', () => undefined);
    let hasSpoken = false;
    let stderr = '';
    exited = runGuarded(cli.context, {
      command: cli.path,
      args,
      cwd: folder,
      env: { ...cli.env, ...env },
      input,
      timeoutMs: Infinity,
      signal: leave.signal,
      onStdout: jsonLines((line) => {
        hasSpoken = true;
        onLine(line);
      }),
      onStderr: (text) => (stderr = (stderr + text).slice(-LAST_WORDS)),
    }).then(
      ({ exitCode }) => {
        // A CLI that refuses a flag or a setting says why and leaves before its first event.
        const refused = !hasSpoken && exitCode < 128 && stderr.trim();
        lose(refused ? { kind: 'unsupported', why: stderr } : { kind: 'crashed', exitCode });
      },
      (error: unknown) => lost.resolve(toProblem(error)),
    );
    return (value) => void input.write(`${JSON.stringify(value)}\n`);
  };

  async function close(): Promise<void> {
    shutTools();
    leave.abort();
    await exited;
    tools.close();
    await remove(folder);
    reportCall();
  }

  let connection: Connection;
  const cancelDeadline = afterAwake(TIME_TO_START, () => lose({ kind: 'timeout' }));
  try {
    connection = await Promise.race([
      protocol({ cli, instructions: options.instructions, tools, folder, spawn, abort: lose }),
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
      shutTools();
      connection.interrupt();
    },
    async turn(text, say) {
      const call: AgentCall = {
        agent: cli.driver.name,
        model: cli.model,
        mode: 'tools',
        promptBytes: Buffer.byteLength(options.instructions + text),
        usage: null,
        windows: [],
      };
      turn = { call, mayAct: true };
      let [hasSpoken, gap] = [false, ''];
      const failure = await new Promise<Failure | undefined>((end) => {
        connection.prompt(text, {
          text(more) {
            if (!more) return;
            say(gap + more);
            [hasSpoken, gap] = [true, ''];
          },
          paragraph: () => void (gap = hasSpoken ? '\n\n' : ''),
          model: (name) => void (call.model = name),
          usage: (usage) => void (call.usage = usage),
          windows: (windows) => void (call.windows = windows),
          end,
        });
      });
      reportCall();
      if (failure) throw agentError(cli, failure);
    },
  };
}
