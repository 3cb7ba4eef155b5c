import { PassThrough } from 'node:stream';
import type { Cli } from '../agents/driver.ts';
import { jsonLines } from '../agents/json-lines.ts';
import { troubleOfExit, type Trouble } from '../agents/problems.ts';
import { runGuarded } from '../process/guarded.ts';
import { quote } from '../process/quote.ts';
import { runSandboxed } from '../workspace/sandbox/run.ts';
import type { Launch } from './protocol.ts';

const LAST_WORDS = 4000;

export interface AgentProcess {
  readonly write: (value: unknown) => void;
  readonly exited: Promise<{ trouble: Trouble; stderr: string }>;
  /** Resolves once it is gone, with all that it started. */
  end(): Promise<void>;
}

/** Starts a CLI that speaks lines of JSON, under the guard and, if the launch says so, in the sandbox. */
export function startProcess(
  cli: Cli,
  { command = cli.path, args, env, confinement }: Launch,
  cwd: string,
  onLine: (line: unknown) => void,
): AgentProcess {
  const leave = new AbortController();
  const context = { ...cli.context, signal: AbortSignal.any([cli.context.signal, leave.signal]) };
  const input = new PassThrough().on('error', () => undefined);
  let hasSpoken = false;
  let stderr = '';
  const common = {
    input,
    timeoutMs: Infinity,
    onStdout: jsonLines((line) => {
      hasSpoken = true;
      onLine(line);
    }),
    onStderr: (text: string) => void (stderr = (stderr + text).slice(-LAST_WORDS)),
  };
  const script = `exec ${[command, ...args].map(quote).join(' ')}`;
  const result = confinement
    ? runSandboxed(context, { ...confinement, env: { ...confinement.env, ...env } }, { ...common, script })
    : runGuarded(context, { ...common, command, args, cwd, env: { ...cli.env, ...env } });

  return {
    write: (value) => void input.write(`${JSON.stringify(value)}\n`),
    exited: result.then(({ exitCode }) => ({ trouble: troubleOfExit(exitCode, stderr, hasSpoken), stderr })),
    async end() {
      leave.abort();
      await result.catch(() => undefined);
    },
  };
}
