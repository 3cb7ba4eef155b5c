import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { z } from 'zod';
import { MINUTE } from '../../core/basics.ts';
import { t } from '../../core/i18n/index.ts';
import { fail } from '../../core/problem.ts';
import { clip } from '../../core/text/plain.ts';
import type { ServedTool } from './tool-server.ts';
import type { Step } from './work-tools.ts';

const LONGEST_RESULT = 100_000;
/** Vendors take 64 characters, and a CLI puts the server's name in front. */
const LONGEST_NAME = 52;

const Input = z.record(z.string(), z.unknown());
const Result = z.object({
  isError: z.boolean().default(false),
  content: z.array(z.object({ text: z.string().default('') })).default([]),
});

/** The tools of the project's MCP servers, to pass on as Loop X's own until the signal aborts. */
export async function borrowTools(
  servers: Readonly<Record<string, string>>,
  signal: AbortSignal,
  step: Step,
): Promise<ServedTool[]> {
  const lists = Object.entries(servers).map(([name, url]) =>
    toolsOf(name, url, signal, step).catch(() => {
      step('output', t('The MCP server {{name}} did not answer, so its tools are missing.', { name }));
      return [];
    }),
  );
  return (await Promise.all(lists)).flat();
}

async function toolsOf(server: string, url: string, signal: AbortSignal, step: Step): Promise<ServedTool[]> {
  const client = new Client({ name: 'loopx', version: '1.0.0' });
  signal.addEventListener('abort', () => void client.close());
  await client.connect(new StreamableHTTPClientTransport(new URL(url)));
  const { tools } = await client.listTools();
  return tools.map(({ name, description = '', inputSchema }) => ({
    name: `${server}_${name}`.replaceAll(/\W/g, '_').slice(0, LONGEST_NAME),
    description,
    inputSchema,
    async run(input) {
      step('runs', `mcp__${server}__${name} ${JSON.stringify(input)}`);
      const reply = await client.callTool({ name, arguments: Input.parse(input) }, undefined, {
        timeout: 10 * MINUTE,
      });
      const { isError, content } = Result.parse(reply);
      const text = clip(content.map((part) => part.text).join('\n'), LONGEST_RESULT);
      return isError ? fail('unavailable', text) : text;
    },
  }));
}
