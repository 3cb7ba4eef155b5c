import { randomBytes, timingSafeEqual } from 'node:crypto';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { describeProblem, ProblemError } from '../../core/problem.ts';
import { listenOnLoopback } from '../agents/loopback.ts';
import type { Tool } from './session.ts';

/** The name under which an agent knows the server. */
export const TOOL_SERVER = 'loopx';

export interface ToolServer {
  readonly url: string;
  /** For this conversation only. It must never be put in an argument list. */
  readonly token: string;
  readonly names: readonly string[];
  close(): void;
}

/** Serves the tools over MCP on loopback. `admit` is asked before each call, and may refuse it. */
export async function serveTools(
  tools: readonly Tool[],
  admit: (name: string) => boolean,
): Promise<ToolServer> {
  const token = randomBytes(32).toString('hex');
  const wanted = Buffer.from(`Bearer ${token}`);

  async function call(tool: Tool, input: Record<string, unknown>) {
    if (!admit(tool.name)) return result('No turn is under way.', true);
    try {
      return result(await tool.run(input), false);
    } catch (error) {
      // A foreign error may quote a path or a request.
      return result(
        error instanceof ProblemError ? describeProblem(error.problem) : 'The tool failed.',
        true,
      );
    }
  }

  async function serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const given = Buffer.from(request.headers.authorization ?? '');
    if (given.length !== wanted.length || !timingSafeEqual(given, wanted))
      return void response.writeHead(403).end();
    if (request.method !== 'POST') return void response.writeHead(405, { allow: 'POST' }).end();

    // With no state between requests, each gets a server of its own.
    const mcp = new McpServer({ name: TOOL_SERVER, version: '1.0.0' });
    for (const tool of tools) {
      mcp.registerTool(tool.name, { description: tool.description, inputSchema: tool.input }, (input) =>
        call(tool, input),
      );
    }
    const transport = new StreamableHTTPServerTransport({ enableJsonResponse: true });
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
    names: tools.map(({ name }) => name),
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

function result(text: string, isError: boolean) {
  return { content: [{ type: 'text' as const, text }], isError };
}
