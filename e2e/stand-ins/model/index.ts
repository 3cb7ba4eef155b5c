import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { z } from 'zod';
import type { AgentName, UsageWindow } from '../../../core/agents.ts';
import type { Environment } from '../../../core/basics.ts';
import { anthropic } from './anthropic.ts';
import { google } from './google.ts';
import { openai } from './openai.ts';
import { type Conversation, type Reply, type Script, sendJson, type Wire } from './script.ts';

export { type Conversation, type Move, type Script, TOKENS } from './script.ts';

export interface ModelRequest extends Conversation {
  readonly headers: IncomingHttpHeaders;
  readonly raw: string;
  readonly body: unknown;
}

export interface ScriptedModel {
  readonly url: string;
  /** Every model call so far. The drivers' self-checks make none. */
  readonly requests: readonly ModelRequest[];
  /** What the script threw. The CLI got a 400 for each, and `close` throws the first. */
  readonly errors: readonly unknown[];
  /** For `loopx agent set NAME --env`. Only Claude Code has a made-up subscription, and so usage windows. */
  agentEnv(name: AgentName, options?: { subscription?: boolean }): Environment;
  agentPath(name: AgentName): string;
  /** The allowance that replies report from now on. */
  setWindows(windows: readonly UsageWindow[]): void;
  /** For the next test: forgets the requests, and throws as `close` does. */
  forget(): void;
  close(): Promise<void>;
}

/** The first part of a path names the CLI, where more than one speaks the protocol. */
const ROUTES: readonly [path: RegExp, agent: AgentName, wire: Wire][] = [
  [/^\/v1\/messages$/, 'claude', anthropic],
  [/^\/v1\/responses$/, 'codex', openai],
  [/^\/pi\/v1\/messages$/, 'pi', anthropic],
  [/^\/opencode\/v1\/messages$/, 'opencode', anthropic],
  [/^\/v1beta\/models\/[^/]+:streamGenerateContent$/, 'gemini', google],
];

/** The key or token that `agentEnv` gives out. */
export const MADE_UP_KEY = ['stand', 'in', 'key', '5f0c2e7a91'].join('-');

/** The real binary, from this checkout's packages. */
export function agentPath(name: AgentName): string {
  return fileURLToPath(new URL(`../../../node_modules/.bin/${name}`, import.meta.url));
}

/** A stand-in for three vendors' model APIs on loopback. One script drives every CLI. */
export async function startScriptedModel(script: Script): Promise<ScriptedModel> {
  const requests: ModelRequest[] = [];
  const errors: unknown[] = [];
  const underWay: Reply['underWay'] = new Map();
  let windows: readonly UsageWindow[] = [];

  async function serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { pathname } = new URL(request.url ?? '/', 'http://localhost');
    const route = ROUTES.find(([path]) => path.test(pathname));
    const raw = await text(request).catch(() => '');
    if (!route || !raw) return sendJson(response, 404, { error: { message: 'No such route.' } });

    const [, agent, wire] = route;
    const body: unknown = JSON.parse(raw);
    if (wire.carryOn?.({ agent, response, windows, underWay }, body)) return;
    const conversation = { ...wire.read(body), agent };
    requests.push({ ...conversation, headers: request.headers, raw, body });
    const move = await script(conversation);
    const reply = { agent, response, windows, underWay };

    if ('hang' in move) return;
    if ('stream' in move) return wire.stream(reply, move, body);
    if ('status' in move) return wire.refuse(reply, move.status);
    if ('usageLimit' in move)
      return wire.limit(reply, Math.floor(new Date(move.usageLimit).getTime() / 1000));
    if ('drop' in move) {
      response
        .writeHead(200, { 'content-type': 'text/event-stream' })
        .write(':\n\n', () => response.destroy());
      return;
    }
    wire.act(reply, move, body);
  }

  const server = createServer((request, response) => {
    serve(request, response).catch((error: unknown) => {
      errors.push(error);
      sendJson(response, 400, {
        error: { type: 'invalid_request_error', message: `The script threw: ${String(error)}` },
      });
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${z.object({ port: z.number() }).parse(server.address()).port}`;

  return {
    url,
    requests,
    errors,
    agentPath,
    agentEnv(name, { subscription = false } = {}): Environment {
      if (name === 'codex') return { OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: MADE_UP_KEY };
      if (name === 'gemini') return { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: MADE_UP_KEY };
      if (name !== 'claude') return { ANTHROPIC_BASE_URL: `${url}/${name}`, ANTHROPIC_API_KEY: MADE_UP_KEY };
      return {
        ANTHROPIC_BASE_URL: url,
        [subscription ? 'CLAUDE_CODE_OAUTH_TOKEN' : 'ANTHROPIC_API_KEY']: MADE_UP_KEY,
      };
    },
    setWindows: (next) => void (windows = next),
    forget() {
      requests.length = 0;
      if (errors.length > 0) throw errors.splice(0)[0];
    },
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
      if (errors.length > 0) throw errors[0];
    },
  };
}
