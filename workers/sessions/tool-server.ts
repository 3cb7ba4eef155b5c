import { randomBytes, timingSafeEqual } from 'node:crypto';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { describeProblem, fail, ProblemError } from '../../core/problem.ts';
import { listenOnLoopback } from '../agents/loopback.ts';
import type { Tool } from './session.ts';

/** The name under which an agent knows the server. */
export const TOOL_SERVER = 'loopx';

/** A tool as it goes over the wire. It checks its own input. */
export interface ServedTool {
  readonly name: string;
  readonly description: string;
  readonly inputSchema: { readonly type: 'object' };
  run(input: unknown): Promise<string>;
}

export interface ToolServer {
  readonly url: string;
  /** For this conversation only. It must never be put in an argument list. */
  readonly token: string;
  readonly list: readonly Omit<ServedTool, 'run'>[];
  /** The same call as over MCP, for a CLI that asks through its own pipe. It never rejects. */
  call(name: string, input: unknown): Promise<{ text: string; isError: boolean }>;
  close(): void;
}

export function served(tool: Tool): ServedTool {
  const { $schema: _, ...schema } = z.toJSONSchema(tool.input, { io: 'input', target: 'draft-7' });
  return {
    name: tool.name,
    description: tool.description,
    inputSchema: { ...schema, type: 'object' },
    async run(given) {
      const input = await tool.input.safeParseAsync(given);
      return input.success ? tool.run(input.data) : fail('invalid', z.prettifyError(input.error));
    },
  };
}

/** Serves the tools over MCP on loopback. `admit` is asked before each call, and may refuse it. */
export async function serveTools(
  tools: readonly ServedTool[],
  admit: (name: string) => boolean,
): Promise<ToolServer> {
  const token = randomBytes(32).toString('hex');
  const wanted = Buffer.from(`Bearer ${token}`);
  const list = tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));

  const call: ToolServer['call'] = async (name, input) => {
    const tool = tools.find((each) => each.name === name);
    try {
      if (!tool) return { text: 'There is no such tool.', isError: true };
      if (!admit(name)) return { text: 'The turn is over.', isError: true };
      return { text: (await tool.run(input ?? {})).toWellFormed(), isError: false };
    } catch (error) {
      // A foreign error may quote a path or a request.
      return {
        text: error instanceof ProblemError ? describeProblem(error.problem) : 'The tool failed.',
        isError: true,
      };
    }
  };

  async function serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const given = Buffer.from(request.headers.authorization ?? '');
    if (given.length !== wanted.length || !timingSafeEqual(given, wanted))
      return void response.writeHead(403).end();
    if (request.method !== 'POST') return void response.writeHead(405, { allow: 'POST' }).end();

    // With no state between requests, each gets a server of its own.
    const mcp = new McpServer({ name: TOOL_SERVER, version: '1.0.0' }, { capabilities: { tools: {} } })
      .server;
    mcp.setRequestHandler(ListToolsRequestSchema, () => ({ tools: list }));
    mcp.setRequestHandler(CallToolRequestSchema, async ({ params }) => {
      const { text, isError } = await call(params.name, params.arguments);
      return { content: [{ type: 'text', text }], isError };
    });
    const transport = new StreamableHTTPServerTransport({});
    response.on('close', () => void mcp.close());
    await mcp.connect(transport);
    await transport.handleRequest(request, response);
  }

  const server = createServer(
    (request, response) => void serve(request, response).catch(() => response.destroy()),
  );
  return {
    url: `http://127.0.0.1:${await listenOnLoopback(server)}/mcp`,
    token,
    list,
    call,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
