import { setTimeout as sleep } from 'node:timers/promises';
import type { Dispatcher } from 'undici';
import { SECOND } from '../../core/basics.ts';
import type { EffectKind } from '../../core/effects.ts';
import { t } from '../../core/i18n/index.ts';
import type { Route } from '../../core/manifests.ts';
import { ProblemError, type Problem } from '../../core/problem.ts';
import { isLoopback } from '../../core/secret-fields.ts';
import { clip, stripControls } from '../../core/text/plain.ts';
import { redact } from '../../core/text/secrets.ts';
import { exchange, type Failure, type Limits, type Reply } from './exchange.ts';
import { chooseProxy, createDispatcher, privateAuthorities, type Network } from './network.ts';
import {
  notTheService,
  problemOfFailure,
  problemOfStatus,
  proxyWantsLogin,
  reasonIn,
  retryAfter,
  StatusError,
  unconfirmed,
} from './problems.ts';
import { FORM, isPermitted, type Attempt } from './routes.ts';

/** What a job may do with one account. */
export interface Access extends Network {
  readonly account: string;
  readonly routes: readonly Route[];
  readonly effects: readonly EffectKind[];
  readonly signal: AbortSignal;
}

/** Where an account lives and how it signs in. */
export interface Service {
  readonly base: string;
  readonly headers?: Readonly<Record<string, string>>;
  /** Masked in every problem. */
  readonly secrets?: readonly string[];
  readonly certificate?: string;
  readonly timeout?: number;
  /** Where on its own host the service may keep a download, as a file store would. */
  readonly fileStorePath?: string;
  /** For a service that means more by a refusal than its status says. */
  explain?(reply: Reply, usual: Problem): Problem;
}

export interface Request {
  readonly method?: string;
  readonly url: string;
  /** Beside the service's own, such as a token that has just been refreshed. */
  readonly headers?: Readonly<Record<string, string>>;
  /** JSON text. */
  readonly body?: string;
  /** In place of `body`. The files of a `FormData` must be text. */
  readonly form?: URLSearchParams | FormData;
  /** Error statuses whose replies the caller reads for itself. */
  readonly expected?: readonly number[];
  readonly maxBytes?: number;
  /** The service may hand this read over to its file store, which then gets no credentials. */
  readonly download?: boolean;
  /** A POST that changes nothing, such as a search, so it is retried and fails as a read does. */
  readonly onlyReads?: boolean;
}

export interface Transport {
  /** Answers with a 2xx reply, or throws a problem. */
  send(request: Request): Promise<Reply>;
  /** Reads a body of any size without holding it. One that breaks off throws, so it never passes for whole. */
  stream(request: Pick<Request, 'url' | 'headers' | 'download'>): AsyncIterable<Uint8Array>;
  /** An error that names this account and its host, and holds no secret. */
  error(problem: Problem): ProblemError;
}

type Reading = Pick<Limits, 'maxBytes' | 'streamed'>;

const TIMEOUT = 60 * SECOND;
const MAX_BYTES = 20 * 2 ** 20;
const MAX_REDIRECTS = 5;
const BACK_OFF = [SECOND / 4, SECOND];
/** A longer wait is the scheduler's business, so that it holds up no worker. */
const LONGEST_INLINE_WAIT = 10 * SECOND;

/** The one way out to the network. */
export function createTransport(access: Access, service: Service): Transport {
  const { signal } = access;
  const base = new URL(service.base);
  const readers = new Map<string, Dispatcher>();
  const mask = (text: string): string => redact(text, service.secrets);

  function error(problem: Problem, status?: number): ProblemError {
    const own = { ...problem, message: mask(problem.message), host: base.host, account: access.account };
    return status ? new StatusError(own, status) : new ProblemError(own);
  }

  async function tryOnce(
    attempt: Attempt,
    proxy: string | undefined,
    reading: Reading,
  ): Promise<Reply | Failure> {
    const limits = { ...reading, signal, timeout: service.timeout ?? TIMEOUT };
    const connect = async (): Promise<Dispatcher> =>
      createDispatcher(attempt.url, proxy, await privateAuthorities(access.environment, service.certificate));
    if (attempt.method === 'GET') {
      const way = `${attempt.url.origin} ${proxy}`;
      const reader = readers.get(way) ?? (await connect());
      readers.set(way, reader);
      return exchange(reader, attempt, limits);
    }
    // A write gets a connection of its own: on a kept one that has gone stale, its fate would be unknown.
    const writer = await connect();
    return exchange(writer, attempt, limits).finally(() => writer.destroy());
  }

  async function tryPatiently(attempt: Attempt, reading: Reading, onlyReads: boolean): Promise<Reply> {
    const writing = attempt.method !== 'GET' && !onlyReads;
    const proxy = await chooseProxy(attempt.url, access);
    for (let tries = 0; ; tries++) {
      signal.throwIfAborted();
      const outcome = await tryOnce(attempt, proxy, reading);
      if (writing && mayHaveLanded(outcome)) throw error(unconfirmed(base.host));
      const wait = waitBeforeRetry(outcome, BACK_OFF[tries]);
      if (wait !== undefined) {
        await sleep(wait, undefined, { signal }).catch(() => signal.throwIfAborted());
        continue;
      }
      if ('status' in outcome) return outcome;
      signal.throwIfAborted();
      throw error(problemOfFailure(outcome, attempt.url.host, proxy));
    }
  }

  function redirected(from: Attempt, location: string, download: boolean): Attempt {
    const url = URL.parse(location, from.url.href);
    if (!url) throw error(notTheService(base.host));
    const next = { ...from, url };
    if (from.method === 'GET' && isPermitted({ ...access, base }, next)) return next;
    const isOwn = url.origin === base.origin;
    const { fileStorePath } = service;
    const isStore = isOwn ? fileStorePath && url.pathname.startsWith(fileStorePath) : isFileStore(url, base);
    if (from.method === 'GET' && download && isStore) return { ...next, headers: {} };
    if (isOwn) throw error(notTheService(base.host));
    throw error({
      kind: 'invalid',
      message: t('{{host}} sends Loop X on to {{target}}, where it does not follow.', {
        host: base.host,
        target: url.origin,
      }),
      fix: t(
        'If the service has moved there, change the account’s address. Otherwise check the address and the VPN.',
      ),
    });
  }

  async function follow(
    {
      method = 'GET',
      url,
      headers: own,
      form,
      body: json,
      expected = [],
      maxBytes = MAX_BYTES,
      download = false,
      onlyReads = false,
    }: Request,
    streamed: boolean,
  ): Promise<Reply> {
    const { type, ...content } = await encode(form ?? json);
    const headers = {
      'user-agent': 'Loop-X',
      ...service.headers,
      ...own,
      ...(type && { 'content-type': type }),
    };
    let attempt: Attempt = { method, url: new URL(url), headers, ...content };
    if (!isPermitted({ ...access, base }, attempt)) {
      const request =
        `${method} ${attempt.url.pathname.replace(base.pathname.replace(/\/$/, ''), '')}`.trim();
      throw error({
        kind: 'refused',
        message: t('Loop X does not allow itself this request: {{request}}.', { request }),
      });
    }
    for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
      const reply = await tryPatiently(attempt, { maxBytes, streamed }, onlyReads);
      if (reply.status < 300 || expected.includes(reply.status)) return reply;
      if (reply.status >= 400 || !reply.headers.location) {
        const said = clip(
          mask(stripControls(reasonIn(reply)))
            .replace(/\s+/g, ' ')
            .trim(),
          200,
        );
        const usual = problemOfStatus(reply, said);
        throw error(service.explain?.(reply, usual) ?? usual, reply.status);
      }
      attempt = redirected(attempt, reply.headers.location, download);
    }
    throw error(notTheService(base.host));
  }

  async function* stream({ url, headers, download }: Request): AsyncIterable<Uint8Array> {
    const reply = await follow({ url, headers, download }, true);
    try {
      yield* reply.stream ?? [];
    } catch {
      signal.throwIfAborted();
      throw error(problemOfFailure({ cause: 'network', sent: true }, reply.url.host, undefined));
    }
  }

  return { send: (request) => follow(request, false), stream, error };
}

async function encode(
  content: Request['body'] | Request['form'],
): Promise<Pick<Attempt, 'body' | 'parts'> & { type?: string }> {
  if (content === undefined) return {};
  if (typeof content === 'string') return { type: 'application/json', body: content };
  if (content instanceof URLSearchParams) return { type: FORM, body: content.toString() };
  const multipart = new Response(content);
  return { type: multipart.headers.get('content-type') ?? '', body: await multipart.text(), parts: content };
}

/** A gateway's 5xx says nothing of what the server behind it did, and 303 often follows a stored write. */
function mayHaveLanded(outcome: Reply | Failure): boolean {
  if ('status' in outcome) return outcome.status >= 500 || outcome.status === 303;
  return outcome.sent && !proxyWantsLogin(outcome);
}

/** Of writes, only one that was turned away with 429 gets this far. */
function waitBeforeRetry(outcome: Reply | Failure, backOff: number | undefined): number | undefined {
  if (backOff === undefined) return undefined;
  if (!('status' in outcome))
    return outcome.cause === 'network' && outcome.sent && !proxyWantsLogin(outcome) ? backOff : undefined;
  if (outcome.status !== 429 && outcome.status < 500) return undefined;
  const wait = retryAfter(outcome) ?? (outcome.status === 429 ? Infinity : backOff);
  return wait <= LONGEST_INLINE_WAIT ? wait : undefined;
}

/** A remote service may not send Loop X to this Mac's own ports, nor to an unencrypted address. */
function isFileStore(url: URL, base: URL): boolean {
  return isLoopback(url) ? isLoopback(base) && /^https?:$/.test(url.protocol) : url.protocol === 'https:';
}
