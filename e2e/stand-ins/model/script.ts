import type { ServerResponse } from 'node:http';
import type { AgentName, UsageWindow } from '../../../core/agents.ts';

/** One request to the model, the same whichever CLI sent it. */
export interface Conversation {
  readonly agent: AgentName;
  /** All system and developer text, the CLI's own included. */
  readonly instructions: string;
  /** In a session, the latest message. */
  readonly prompt: string;
  /** Every message that the agent was sent, oldest first. */
  readonly messages: readonly string[];
  readonly images: readonly { mediaType: string; bytes: Buffer }[];
  /** The tools on offer, apart from those that only carry the answer. Loop X's own go by their bare names. */
  readonly tools: readonly string[];
  /** How many tool results there have been since the prompt. */
  readonly turn: number;
  readonly results: readonly string[];
}

/** What the vendor's search answers. Claude Code passes it on; Codex never shows it. */
export type Found = readonly { title: string; url: string }[] | 'unavailable';

export interface Search {
  readonly query: string;
  readonly found: Found;
}

/** What the model does. Paths may be relative to the worktree. */
export type Action = { readonly says?: string } & (
  | { readonly run: string }
  | { readonly write: { path: string; content: string } }
  | { readonly read: string }
  | { readonly mcp: { server: string; tool: string; input: object } }
  /** With `searches`, the model makes them first, and the script is asked only once. */
  | { readonly answer: object; readonly searches?: readonly Search[] }
  /** Calls one of a session's tools. */
  | { readonly call: string; readonly input?: object }
  | { readonly prose: string }
);

/** What goes wrong instead. */
export type Fault = { readonly says?: string } & (
  | { readonly usageLimit: Date | string | number }
  | { readonly status: number }
  | { readonly hang: true }
  | { readonly drop: true }
);

/** Prose that goes out piece by piece, each when the iterable gives it, after any reasoning. */
export interface Streamed {
  readonly stream: Iterable<string> | AsyncIterable<string>;
  readonly thinks?: string;
}

export type Move = Action | Streamed | Fault;
export type Script = (conversation: Conversation) => Move | Promise<Move>;

export interface Reply {
  readonly agent: AgentName;
  readonly response: ServerResponse;
  readonly windows: readonly UsageWindow[];
  /** Actions that take several requests, by the id of each call that is under way. */
  readonly underWay: Map<string, { search: Search; answer: object }>;
}

/** One vendor's protocol. */
export interface Wire {
  read(body: unknown): Omit<Conversation, 'agent'>;
  act(reply: Reply, action: Action, body: unknown): void;
  stream(reply: Reply, move: Streamed, body: unknown): Promise<void>;
  /** Answers a request that only carries on an earlier action, and says whether this was one. */
  carryOn?(reply: Reply, body: unknown): boolean;
  refuse(reply: Reply, status: number): void;
  limit(reply: Reply, resetsAtSeconds: number): void;
}

/** What every reply says it cost. */
export const TOKENS = { fresh: 1000, cached: 200, output: 50 };

export function sendJson(response: ServerResponse, status: number, body: unknown): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}

type Events = readonly Record<string, unknown>[];

export function writeEvents(response: ServerResponse, events: Events): void {
  if (!response.headersSent) response.writeHead(200, { 'content-type': 'text/event-stream' });
  for (const event of events)
    response.write(`event: ${String(event.type)}\ndata: ${JSON.stringify(event)}\n\n`);
}

export function sendEvents(response: ServerResponse, events: Events): void {
  writeEvents(response, events);
  response.end();
}

/** Each CLI puts the server's name before a tool's in its own way. */
export function bareName(tool: string): string {
  return tool.replace(/^(?:mcp_+)?loopx_+/, '');
}

/**
 * An action for a CLI that has only Loop X's tools. Where the tool is not on offer, the model tries the CLI's
 * own, under the name in `builtIn`.
 */
export function plainly(
  action: Action,
  offered: readonly string[],
  builtIn: { run: string; read: string },
): { says?: string | undefined; text?: string; call?: { name: string; input: object } } {
  const { says } = action;
  const call = (tool: string, input: object, otherwise = tool) => ({
    says,
    call: { name: offered.find((name) => bareName(name) === tool) ?? otherwise, input },
  });
  if ('answer' in action) return { says, text: JSON.stringify(action.answer) };
  if ('prose' in action) return { says, text: action.prose };
  if ('call' in action) return call(action.call, action.input ?? {});
  if ('mcp' in action) return call(`${action.mcp.server}_${action.mcp.tool}`, action.mcp.input);
  if ('write' in action) return call('write_file', action.write);
  if ('run' in action) return call('run_command', { command: action.run }, builtIn.run);
  return call(
    'read_file',
    { path: action.read, filePath: action.read, file_path: action.read },
    builtIn.read,
  );
}
