import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { reader } from '../../agents/claude/events.ts';
import { ALWAYS, retries, userMessage } from '../../agents/claude/launch.ts';
import { saveIn } from '../../agents/program.ts';
import type { Protocol, TurnListener } from '../protocol.ts';
import { TOOL_SERVER } from '../tool-server.ts';

const Delta = z.object({
  type: z.literal('stream_event'),
  event: z.object({ delta: z.object({ type: z.literal('text_delta'), text: z.string() }) }),
});

/** Claude Code's `stream-json`. It describes itself anew before each turn, and is vetted each time. */
export const claude: Protocol = async (start) => {
  const { cli, tools, folder } = start;
  const mcpServers: Record<string, string> = tools.list.length > 0 ? { [TOOL_SERVER]: tools.url } : {};
  const servers = Object.entries(mcpServers).map(([name, url]): [string, object] => [
    name,
    { type: 'http', url, headers: { Authorization: `Bearer ${tools.token}` } },
  ]);
  const save = saveIn(folder);
  const instructions = await save('instructions.md', start.instructions);
  const mcp = await save('mcp.json', JSON.stringify({ mcpServers: Object.fromEntries(servers) }));

  let read: ((line: unknown) => void) | undefined;
  /** The cost that it reports is the whole session's. */
  let spent = 0;

  function readTurn(listener: TurnListener): (line: unknown) => void {
    let wasStreamed = false;
    const readEvent = reader(
      cli,
      { access: { mode: 'tools', mcpServers } },
      {
        ...listener,
        searched() {},
        step(kind, text) {
          if (kind !== 'says' && kind !== 'retries') return;
          // After a broken stream it asks for the answer in one piece.
          if (kind === 'says' && !wasStreamed) listener.text(text);
          wasStreamed = false;
          listener.paragraph();
        },
        usage({ costUsd, ...tokens }) {
          listener.usage({ ...tokens, costUsd: costUsd === null ? null : Math.max(0, costUsd - spent) });
          spent = costUsd ?? spent;
        },
        end(ending) {
          const failure = 'failure' in ending ? ending.failure : undefined;
          if (failure?.kind === 'unsupported' || failure?.kind === 'unwanted-key') start.abort(failure);
          else listener.end(failure);
        },
      },
    );
    return (line) => {
      const text = Delta.safeParse(line).data?.event.delta.text;
      if (text === undefined) return readEvent(line);
      wasStreamed = true;
      listener.text(text);
    };
  }

  const args = [
    ...ALWAYS,
    // Safe mode would turn Loop X's own server off too.
    ['--mcp-config', mcp, '--settings', JSON.stringify({ disableAllHooks: true })],
    ['--tools', '', '--allowedTools', `mcp__${TOOL_SERVER}`],
    ['--include-partial-messages', '--system-prompt-file', instructions],
    cli.model ? [`--model=${cli.model}`] : [],
  ].flat();
  // A long result would otherwise be saved to a file, which the agent cannot read.
  const env = { ...retries(cli), ENABLE_TOOL_SEARCH: 'false', MAX_MCP_OUTPUT_TOKENS: '100000' };
  const write = start.spawn({ args, env }, (line) => read?.(line));
  return {
    prompt(prompt, listener, images) {
      read = readTurn(listener);
      write(userMessage({ prompt, images }));
    },
    interrupt: () =>
      write({ type: 'control_request', request_id: randomUUID(), request: { subtype: 'interrupt' } }),
  };
};
