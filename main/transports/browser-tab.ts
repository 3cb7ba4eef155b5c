import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { z } from 'zod';
import type { ApiEvent } from '../../core/api/index.ts';
import { t } from '../../core/i18n/index.ts';
import { refuseText } from '../../core/limits.ts';
import { fail, toProblem } from '../../core/problem.ts';
import { jsonLine, LARGEST_CALL } from '../../core/protocol/json-lines.ts';
import type { Dispatch } from '../../core/protocol/rpc.ts';
import { CONTENT_SECURITY_POLICY, readRendererFile } from './renderer-files.ts';
import { createSessions, type Sessions } from './sessions.ts';

export interface BrowserTabOptions {
  readonly rendererFolder: string;
  readonly dispatch: Dispatch;
  readonly subscribe: (listener: (event: ApiEvent) => void) => () => void;
  /** 0 takes any free one. */
  readonly port?: number;
  readonly now?: () => number;
}

export interface BrowserTab {
  signInLink(): string;
  close(): Promise<void>;
}

interface Site extends BrowserTabOptions {
  readonly address: URL;
  readonly sessions: Sessions;
}

const HEADERS = new Map([
  ['content-security-policy', `${CONTENT_SECURITY_POLICY}; connect-src 'self'; worker-src 'none'`],
  ['cache-control', 'no-store'],
  ['cross-origin-opener-policy', 'same-origin'],
  ['cross-origin-resource-policy', 'same-origin'],
  // Under `no-referrer`, some browsers send `Origin: null` even to the page's own server.
  ['referrer-policy', 'same-origin'],
  ['x-content-type-options', 'nosniff'],
]);

const SignIn = z.object({ code: z.string() });
const Call = z.object({ name: z.string(), input: z.unknown() });

/**
 * Serves the window's own pages and the API on loopback. There are no cookies, because a browser
 * sends those to every port of a host: the page keeps its token and sends it in a header.
 */
export async function serveBrowserTab(options: BrowserTabOptions): Promise<BrowserTab> {
  const { port = 8420, now = Date.now } = options;
  const server = createServer();
  try {
    await once(server.listen(port, '127.0.0.1'), 'listening');
  } catch (error) {
    if (!z.object({ code: z.literal('EADDRINUSE') }).safeParse(error).success) throw error;
    fail('conflict', t('Another program is using port {{port}}.', { port }), {
      fix: t('Quit that program, then turn the browser tab on again.'),
    });
  }

  const bound = z.object({ port: z.number() }).parse(server.address());
  const address = new URL(`http://127.0.0.1:${bound.port}`);
  const site: Site = { ...options, address, sessions: createSessions(now) };
  server.on('request', (request, response) => {
    response.setHeaders(HEADERS);
    route(site, request, response).catch((error: unknown) => {
      if (response.headersSent) response.destroy();
      else sendJson(response, 400, { problem: toProblem(error) });
    });
  });

  return {
    // A fragment is never sent to a server, so a link preview cannot spend the code.
    signInLink: () => `${address.origin}/#sign-in=${site.sessions.issueCode()}`,
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}

async function route(site: Site, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const { host, origin, authorization = '' } = request.headers;
  if (host === `localhost:${site.address.port}` && request.method === 'GET') {
    response.writeHead(302, { location: site.address.href }).end();
    return;
  }
  // Any other Host is a web page that has pointed its own name at this computer.
  if (host !== site.address.host) return refuse(response, 403);

  const url = new URL(request.url ?? '/', site.address);
  if (request.method === 'GET') return sendFile(site, url, response);
  if (request.method !== 'POST') return refuse(response, 405);
  if (origin !== site.address.origin) return refuse(response, 403);

  if (url.pathname === '/api/sign-in') {
    const token = site.sessions.signIn(SignIn.parse(await readJson(request)).code);
    return token ? sendJson(response, 200, { token }) : refuse(response, 401);
  }
  if (!site.sessions.isSignedIn(authorization.replace(/^Bearer /, ''))) return refuse(response, 401);
  if (url.pathname === '/api/events') return sendEvents(site, response);
  if (url.pathname !== '/api/call') return refuse(response, 404);
  const { name, input } = Call.parse(await readJson(request));
  sendJson(response, 200, await site.dispatch(name, input));
}

async function sendFile(site: Site, url: URL, response: ServerResponse): Promise<void> {
  const file = await readRendererFile(site.rendererFolder, url);
  if (!file) return refuse(response, 404);
  response.writeHead(200, { 'content-type': file.type }).end(file.body);
}

function sendEvents(site: Site, response: ServerResponse): void {
  response.writeHead(200, { 'content-type': 'application/x-ndjson' }).flushHeaders();
  const unsubscribe = site.subscribe((event) => {
    // The app's menus and notifications steer the window, never a tab.
    if (event.type === 'changed' || event.type === 'timeline') response.write(jsonLine(event));
  });
  response.on('close', unsubscribe);
}

async function readJson(request: AsyncIterable<Buffer>): Promise<unknown> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  // The rest is read and dropped: a client whose upload is cut off never sees the refusal.
  for await (const chunk of request) {
    bytes += chunk.length;
    if (bytes <= LARGEST_CALL) chunks.push(chunk);
  }
  if (bytes > LARGEST_CALL) refuseText();
  return JSON.parse(Buffer.concat(chunks).toString());
}

function sendJson(response: ServerResponse, status: number, value: unknown): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value));
}

function refuse(response: ServerResponse, status: number): void {
  response.writeHead(status).end();
}
