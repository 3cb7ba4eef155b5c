import type { Readable, Writable } from 'node:stream';
import { apiCalls, type Api } from '../core/api/index.ts';
import type { Problem } from '../core/problem.ts';
import { caller } from '../core/protocol/rpc.ts';
import { stripControls } from '../core/text/plain.ts';
import { connectToApp, type Connection } from './app/connect.ts';
import { connectOrStart, type StartApp } from './app/start.ts';
import { problemText } from './text/layout.ts';

export const EXIT = { done: 0, failed: 1, usage: 2, waiting: 3 } as const;
export type Exit = (typeof EXIT)[keyof typeof EXIT];

export interface Terminal {
  readonly stdin: Readable & { isTTY?: boolean };
  readonly stdout: Writable;
  readonly stderr: Writable & { isTTY?: boolean };
  readonly env: NodeJS.ProcessEnv;
}

/** What a command has: the API, and the only ways to print. */
export interface Session {
  readonly terminal: Terminal;
  /** The first call starts the app if it is not running. */
  readonly api: Api;
  /** A connection of the caller's own, for a command that outlives the app. It too starts the app. */
  connect(): Promise<Connection>;
  isAppRunning(): Promise<boolean>;
  /** The command's one result: `value` with `--json`, and otherwise `text`. */
  report(value: unknown, text: string, exit?: Exit): void;
  reportProblem(problem: Problem): void;
  /** A line on standard error for whoever is watching. */
  progress(text: string): void;
  close(): Promise<Exit>;
}

export function createSession(terminal: Terminal, startApp: StartApp, wantsJson: boolean): Session {
  const { stdout, stderr, env } = terminal;
  let connection: Promise<Connection> | undefined;
  let status: Exit = EXIT.done;
  // A reader such as `head` may leave early, which is no failure of the command.
  for (const stream of [stdout, stderr]) stream.on('error', () => undefined);

  function report(value: unknown, text: string, exit: Exit = EXIT.done): void {
    status = exit;
    if (wantsJson) stdout.write(`${asJson(value)}\n`);
    else if (text) stdout.write(`${stripControls(text)}\n`);
  }

  return {
    terminal,
    api: caller(apiCalls, async (name, input) => {
      connection ??= connectOrStart(env, startApp);
      return (await connection).dispatch(name, input);
    }),
    connect: () => connectOrStart(env, startApp),
    async isAppRunning() {
      const running = await connectToApp(env);
      if (running) connection = Promise.resolve(running);
      return running !== undefined;
    },
    report,
    reportProblem(problem) {
      report({ error: problem }, '', problem.kind === 'invalid' ? EXIT.usage : EXIT.failed);
      if (!wantsJson) stderr.write(`loopx: ${stripControls(problemText(problem))}\n`);
    },
    progress(text) {
      if (!wantsJson || stderr.isTTY) stderr.write(`${stripControls(text)}\n`);
    },
    async close() {
      (await connection?.catch(() => undefined))?.close();
      await Promise.all([stdout, stderr].map((stream) => new Promise((done) => stream.write('', done))));
      return status;
    },
  };
}

/** JSON leaves the upper control characters as they are, and some terminals obey them. */
function asJson(value: unknown): string {
  const escape = (character: string) => `\\u00${character.charCodeAt(0).toString(16)}`;
  return JSON.stringify(value, null, 2).replaceAll(/[\u007f-\u009f]/g, escape);
}
