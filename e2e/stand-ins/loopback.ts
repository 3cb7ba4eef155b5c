import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';

export interface Exchange {
  readonly request: IncomingMessage;
  readonly response: ServerResponse;
  readonly method: string;
  readonly url: URL;
  readonly body: Buffer;
}

interface Fault {
  readonly kind:
    'rate-limit' | 'bad-gateway' | 'bad-gateway-after-storing' | 'drop-after-storing' | 'hang' | 'own';
  /** Without these two, the fault meets the next request of any kind. */
  readonly method?: string;
  readonly path?: string | RegExp;
  /** How many requests it meets. One, unless given. */
  readonly times?: number;
  /** How many matching requests pass unharmed first. */
  readonly after?: number;
  /** Seconds, for `rate-limit`. */
  readonly retryAfter?: number;
  /** For `own`: the reply, or undefined to let the usual one go out. `usual` applies the request. */
  readonly reply?: (
    exchange: Exchange,
    usual: () => Reply | Promise<Reply>,
  ) => Reply | undefined | Promise<Reply | undefined>;
}

export interface Reply {
  readonly status: number;
  readonly headers?: Readonly<Record<string, string>>;
  readonly body?: string | Uint8Array;
  /** In place of `body`: pieces that are made as the client reads. One that throws cuts the connection. */
  readonly stream?: Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>;
}

interface SeenRequest {
  readonly method: string;
  readonly path: string;
  readonly query: Readonly<Record<string, string>>;
  readonly headers: IncomingMessage['headers'];
  readonly body: string;
}

export interface Loopback {
  readonly origin: string;
  readonly requests: SeenRequest[];
  fault(fault: Fault): void;
  clearFaults(): void;
  /** Refuses connections, as a host behind a lost VPN does, until `comeBack`. */
  goOffline(): Promise<void>;
  comeBack(): Promise<void>;
  stop(): Promise<void>;
}

const BAD_GATEWAY: Reply = {
  status: 502,
  headers: { 'content-type': 'text/html' },
  body: '<html><body><h1>502 Bad Gateway</h1></body></html>',
};

/** A server on this machine that records its requests and can fail the ways real services do. */
export async function serveOnLoopback(
  answer: (exchange: Exchange) => Reply | Promise<Reply>,
  tls?: { key: string; cert: string },
): Promise<Loopback> {
  const requests: SeenRequest[] = [];
  let faults: { fault: Fault; left: number; spared: number }[] = [];

  async function replyTo(exchange: Exchange): Promise<Reply | undefined> {
    const due = faults.find(({ fault, left }) => left > 0 && meets(fault, exchange));
    if (!due || due.spared++ < (due.fault.after ?? 0)) return answer(exchange);
    due.left -= 1;
    switch (due.fault.kind) {
      case 'rate-limit':
        return {
          status: 429,
          headers: { 'retry-after': `${due.fault.retryAfter ?? 1}` },
          body: 'Retry later',
        };
      case 'bad-gateway':
        return BAD_GATEWAY;
      case 'bad-gateway-after-storing':
        await answer(exchange);
        return BAD_GATEWAY;
      case 'drop-after-storing':
        await answer(exchange);
        exchange.request.socket.destroy();
        return undefined;
      case 'own':
        return (await due.fault.reply?.(exchange, () => answer(exchange))) ?? answer(exchange);
      case 'hang':
        return undefined;
    }
  }

  async function serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { method = 'GET', headers } = request;
    const url = new URL(`${origin}${request.url}`);
    const body = await buffer(request);
    const query = Object.fromEntries(url.searchParams);
    requests.push({ method, path: url.pathname, query, headers, body: body.toString() });
    const reply = await replyTo({ request, response, method, url, body });
    if (!reply) return;
    response.writeHead(reply.status, reply.headers);
    if (reply.stream) await pipeline(reply.stream, response).catch(() => response.destroy());
    else response.end(reply.body);
  }

  const server = tls ? createSecureServer(tls) : createServer();
  server.on('request', (request: IncomingMessage, response: ServerResponse) => {
    serve(request, response).catch((error: unknown) => response.writeHead(500).end(String(error)));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const address = server.address();
  if (typeof address !== 'object' || !address) throw new Error('The stand-in got no port.');
  const origin = `${tls ? 'https' : 'http'}://127.0.0.1:${address.port}`;

  async function close(): Promise<void> {
    if (!server.listening) return;
    const closed = once(server.close(), 'close');
    server.closeAllConnections();
    await closed;
  }

  return {
    origin,
    requests,
    fault: (fault) => void faults.push({ fault, left: fault.times ?? 1, spared: 0 }),
    clearFaults: () => void (faults = []),
    goOffline: close,
    async comeBack() {
      await once(server.listen(address.port, '127.0.0.1'), 'listening');
    },
    stop: close,
  };
}

function meets({ method, path = '' }: Fault, exchange: Exchange): boolean {
  const { pathname } = exchange.url;
  const samePath = typeof path === 'string' ? pathname.includes(path) : path.test(pathname);
  return samePath && (method ?? exchange.method) === exchange.method;
}

export function json(status: number, value: unknown, headers: Reply['headers'] = {}): Reply {
  return { status, headers: { 'content-type': 'application/json', ...headers }, body: JSON.stringify(value) };
}
