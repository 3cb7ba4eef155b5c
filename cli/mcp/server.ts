import type { Readable, Writable } from 'node:stream';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { toProblem } from '../../core/problem.ts';
import type { Dispatch } from '../../core/protocol/rpc.ts';
import { clip, stripControls } from '../../core/text/plain.ts';
import manifest from '../../package.json' with { type: 'json' };
import { problemText } from '../text/layout.ts';
import { clientApi } from './api.ts';
import { patiently } from './patience.ts';
import { INSTRUCTIONS, TOOLS } from './tools.ts';

/** Serves the tools until the client leaves. The app is not started before the first call. */
export async function serveGoals(
  { stdin, stdout }: { stdin: Readable; stdout: Writable },
  dispatch: Dispatch,
): Promise<void> {
  const api = clientApi(dispatch);
  const mcp = new McpServer({ name: 'loopx', version: manifest.version }, { instructions: INSTRUCTIONS });
  const clientName = (): string => clip(mcp.server.getClientVersion()?.name.trim() || 'client', 60);

  for (const [name, tool] of Object.entries(TOOLS)) {
    const { description, input: inputSchema, readsOnly = false } = tool;
    const annotations = { readOnlyHint: readsOnly, destructiveHint: false, openWorldHint: false };
    const call = patiently(tool);
    mcp.registerTool(name, { description, inputSchema, annotations }, (input) =>
      call(input, { api, client: clientName() }).then(
        (text) => said(text, false),
        (error: unknown) => said(problemText(toProblem(error)), true),
      ),
    );
  }

  const closed = Promise.withResolvers<void>();
  // oxlint-disable-next-line unicorn/prefer-add-event-listener -- The SDK has only this property
  mcp.server.onclose = closed.resolve;
  // The SDK's transport does not notice the end of its input.
  stdin.once('end', () => void mcp.close());
  await mcp.connect(new StdioServerTransport(stdin, stdout));
  await closed.promise;
  stdin.destroy();
}

function said(text: string, isError: boolean): CallToolResult {
  return { content: [{ type: 'text', text: stripControls(text).toWellFormed() }], isError };
}
