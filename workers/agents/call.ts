import type { AgentCall } from '../../core/agents.ts';
import { SECOND } from '../../core/basics.ts';
import { afterAwake } from '../process/awake-clock.ts';
import { runGuarded } from '../process/guarded.ts';
import {
  type Cli,
  type Ending,
  type Listener,
  type Question,
  type TaskDriver,
  workingFolder,
} from './driver.ts';
import { jsonLines } from './json-lines.ts';
import { agentError, presentable, troubleOfExit, type Trouble } from './problems.ts';
import { withPrivateFolder } from './program.ts';
import type { AgentTask } from './task.ts';

/** How long a CLI that has answered gets to tidy up and leave by itself. */
const TIME_TO_LEAVE = SECOND;
export const LONGEST_STEP = 4000;

export interface Watch extends Pick<AgentTask<unknown>, 'timeoutMs' | 'onStep' | 'onSearch' | 'onCall'> {
  /** Aborts when the time is up, for a deadline that spans several calls. */
  readonly deadline: AbortSignal;
}

/** Starts the CLI once and returns its answer, unchecked. */
export function callOnce(cli: Cli<TaskDriver>, question: Question, watch: Watch): Promise<unknown> {
  return withPrivateFolder(cli.context, async (folder) => {
    const { access } = question;
    const launch = await cli.driver.prepare(cli, question, folder);

    const call: AgentCall = {
      agent: cli.driver.name,
      model: cli.model,
      mode: access.mode,
      promptBytes: Buffer.byteLength(question.instructions + question.prompt),
      usage: null,
      windows: [],
    };
    const leave = new AbortController();
    let cancelLeave: (() => void) | undefined;
    let ending: Ending | undefined;
    let started = false;
    let stderr = '';

    const listener: Listener = {
      step(kind, text) {
        if (text.trim()) watch.onStep({ kind, text: presentable(cli, text, LONGEST_STEP) });
      },
      searched: (search) => watch.onSearch?.(search),
      model: (name) => void (call.model = name),
      usage: (usage) => void (call.usage = usage),
      windows: (windows) => void (call.windows = windows),
      end(how) {
        if (ending) return;
        ending = how;
        if ('failure' in how) leave.abort();
        else cancelLeave = afterAwake(TIME_TO_LEAVE, () => leave.abort());
      },
    };
    const read = cli.driver.reader(cli, question, listener);
    const onStdout = jsonLines((event) => {
      started = true;
      read(event);
    });

    try {
      const { exitCode, timedOut, slept } = await runGuarded(cli.context, {
        command: cli.path,
        args: launch.args,
        cwd: workingFolder(access, folder),
        env: { ...cli.env, ...launch.env },
        input: launch.input,
        timeoutMs: watch.timeoutMs,
        signal: AbortSignal.any([leave.signal, watch.deadline]),
        onStdout,
        onStderr: (text) => (stderr = (stderr + text).slice(-LONGEST_STEP)),
      });
      onStdout('\n');
      if (ending && 'answer' in ending) return ending.answer;

      let trouble: Trouble;
      if (ending) trouble = ending.failure;
      else if (timedOut || watch.deadline.aborted) trouble = { kind: 'timeout' };
      else trouble = troubleOfExit(exitCode, stderr, started);
      if (trouble.kind === 'crashed') listener.step('output', stderr);
      throw agentError(cli, trouble, slept);
    } finally {
      cancelLeave?.();
      watch.onCall(call);
    }
  });
}
