import { constants } from 'node:os';
import type { Readable } from 'node:stream';
import { execa } from 'execa';
import { type Environment, SECOND } from '../../core/basics.ts';
import { t } from '../../core/i18n/index.ts';
import { fail } from '../../core/problem.ts';
import { afterAwake, watchSleep } from './awake-clock.ts';
import type { ProcessContext } from './context.ts';
import { GUARD_VARIABLE, startGuard } from './guard.ts';

export interface GuardedCommand {
  readonly command: string;
  readonly args: readonly string[];
  readonly cwd: string;
  /** All that the command sees, apart from the guard's own mark. Nothing is inherited. */
  readonly env: Environment;
  readonly input?: string | Uint8Array | Readable;
  /** Counted while the Mac is awake. `Infinity` for a command that its caller ends. */
  readonly timeoutMs: number;
  /** Text as it arrives, never split inside a character. If it throws, the command ends with that error. */
  onStdout?(text: string): void;
  onStderr?(text: string): void;
  /** Ends the command early. Unlike the context's signal, it makes the call return rather than throw. */
  readonly signal?: AbortSignal;
}

export interface GuardedResult {
  /** As a shell gives it: 128 plus the signal's number for a command that was killed. */
  readonly exitCode: number;
  readonly timedOut: boolean;
  /** The Mac slept meanwhile, so a failure may be no fault of the command's. */
  readonly slept: boolean;
}

/** How long output may keep coming after the sweep, from a process that escaped it with the pipe. */
const DRAIN_TIME = SECOND;

/**
 * Runs a command in its own process group. However this call ends, and also if the worker is killed,
 * nothing that the command started lives on. A command that cannot be started is `unsupported`.
 */
export async function runGuarded(context: ProcessContext, options: GuardedCommand): Promise<GuardedResult> {
  context.signal.throwIfAborted();
  const guard = startGuard();
  const sweep = () => void guard.sweep();
  const stops = options.signal ? [context.signal, options.signal] : [context.signal];
  const sleep = watchSleep();
  const errors: unknown[] = [];
  let timedOut = false;
  const cancelDeadline = afterAwake(options.timeoutMs, () => {
    timedOut = true;
    sweep();
  });
  let untrack: (() => Promise<void>) | undefined;

  function forward(stream: Readable, listener: ((text: string) => void) | undefined): void {
    stream.setEncoding('utf8').on('data', (text: string) => {
      try {
        if (errors.length === 0) listener?.(text);
      } catch (error) {
        errors.push(error);
        sweep();
      }
    });
  }

  try {
    const child = execa(options.command, options.args, {
      cwd: options.cwd,
      env: { ...options.env, [GUARD_VARIABLE]: guard.mark },
      extendEnv: false,
      input: options.input ?? '',
      detached: true,
      buffer: false,
      reject: false,
    });
    if (child.pid === undefined) {
      const { code = 'EINVAL' } = await child;
      fail(
        'unsupported',
        t('{{command}} could not be started ({{code}}).', { command: options.command, code }),
      );
    }
    guard.watch(child.pid);
    // Not the end of its output: a leftover may hold the pipes open for ever.
    const exited = new Promise<number>((resolve) => {
      child.nodeChildProcess.once('exit', (code, signal) =>
        resolve(code ?? 128 + (signal ? constants.signals[signal] : 0)),
      );
    });
    forward(child.stdout, options.onStdout);
    forward(child.stderr, options.onStderr);
    for (const stop of stops) stop.addEventListener('abort', sweep);
    if (options.signal?.aborted) sweep();
    untrack = await context.track(child.pid);

    const exitCode = await exited;
    cancelDeadline();
    await guard.sweep();
    const cancelDrain = afterAwake(DRAIN_TIME, () => {
      for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
    });
    await child;
    cancelDrain();

    context.signal.throwIfAborted();
    if (errors.length > 0) throw errors[0];
    return { exitCode, timedOut, slept: sleep.slept() };
  } finally {
    for (const stop of stops) stop.removeEventListener('abort', sweep);
    cancelDeadline();
    sleep.stop();
    await guard.sweep();
    await untrack?.();
  }
}
