import { addAbortSignal, Readable } from 'node:stream';
import type { Dispatcher } from 'undici';
import type { Attempt } from './routes.ts';

export interface Reply {
  readonly url: URL;
  readonly status: number;
  readonly headers: Readonly<Record<string, string>>;
  readonly body: Buffer;
  /** In place of `body`, for a streamed request that succeeded. */
  readonly stream?: Readable;
}

export interface Failure {
  readonly cause: 'network' | 'timeout' | 'too-large' | 'aborted';
  /** False only when no byte of the request can have left. */
  readonly sent: boolean;
  readonly error?: Error;
}

export interface Limits {
  readonly timeout: number;
  readonly maxBytes: number;
  readonly signal: AbortSignal;
  /** A 2xx body is passed on at its reader's pace. It may be of any size, and `timeout` limits only a silence. */
  readonly streamed?: boolean;
}

/** One request and its answer: no retry and no redirect. */
export function exchange(dispatcher: Dispatcher, attempt: Attempt, limits: Limits): Promise<Reply | Failure> {
  const { url, method, headers, body } = attempt;
  const { promise, resolve } = Promise.withResolvers<Reply | Failure>();
  const chunks: Buffer[] = [];
  let size = 0;
  let head = { status: 0, headers: {} };
  let started: Dispatcher.DispatchController | undefined;
  let stream: Readable | undefined;
  let givenUp = false;

  function giveUp(cause: Failure['cause'], error?: Error): void {
    if (givenUp) return;
    givenUp = true;
    resolve({ cause, sent: started !== undefined, error });
    stream?.destroy(error);
    started?.abort(new Error(cause));
  }

  const onAbort = (): void => giveUp('aborted');
  const timer = setTimeout(() => giveUp('timeout'), limits.timeout);
  limits.signal.addEventListener('abort', onAbort);
  if (limits.signal.aborted) onAbort();

  const bodyTimeout = limits.streamed ? limits.timeout : undefined;
  dispatcher.dispatch(
    {
      origin: url.origin,
      path: url.pathname + url.search,
      method,
      headers: { ...headers },
      body,
      bodyTimeout,
    },
    {
      // undici calls this once it is connected, just before it writes.
      onRequestStart(controller) {
        started = controller;
        if (givenUp) controller.abort(new Error('given up'));
      },
      onResponseStart(controller, status, received) {
        const entries = Object.entries(received).map(
          ([name, value]) => [name, [value].flat().join(', ')] as const,
        );
        head = { status, headers: Object.fromEntries(entries) };
        if (givenUp || !limits.streamed || status < 200 || status >= 300) return;
        stream = addAbortSignal(limits.signal, streamOf(controller));
        resolve({ url, ...head, body: Buffer.alloc(0), stream });
      },
      onResponseData(controller, chunk) {
        if (stream) return stream.push(chunk) ? undefined : controller.pause();
        size += chunk.length;
        if (size > limits.maxBytes) giveUp('too-large');
        else chunks.push(chunk);
      },
      onResponseEnd() {
        stream?.push(null);
        resolve({ url, ...head, body: Buffer.concat(chunks) });
      },
      onResponseError: (_, error) => giveUp('network', error),
    },
  );

  return promise.finally(() => {
    clearTimeout(timer);
    limits.signal.removeEventListener('abort', onAbort);
  });
}

function streamOf(controller: Dispatcher.DispatchController): Readable {
  const stream = new Readable({
    read: () => controller.resume(),
    destroy(error, done) {
      if (!stream.readableEnded) controller.abort(error ?? new Error('The reader left.'));
      done(error);
    },
  });
  // It may fail before its reader has begun, who then meets the error on the first read.
  return stream.on('error', () => {});
}
