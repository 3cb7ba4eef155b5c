import { once } from 'node:events';
import { createServer } from 'node:http';
import { z } from 'zod';
import { SECOND } from '../../../core/basics.ts';
import { listenOnLoopback } from '../../agents/loopback.ts';
import type { Dialect } from './acp.ts';

const Totals = z.object({
  cost: z.number(),
  tokens: z.object({
    input: z.number(),
    output: z.number(),
    reasoning: z.number(),
    cache: z.object({ read: z.number(), write: z.number() }),
  }),
});
const Failed = z.object({
  info: z.object({ error: z.object({ data: z.object({ statusCode: z.number() }) }) }),
});

export async function freePort(): Promise<number> {
  const server = createServer();
  const port = await listenOnLoopback(server);
  await once(server.close(), 'close');
  return port;
}

/** Over ACP, OpenCode gives the usage of a turn's last request only, and no status. Its own server has both. */
export function askingServer(port: number, password: string): Dialect {
  let counted = { input: 0, output: 0, cost: 0 };

  async function get(sessionId: string, part = ''): Promise<unknown> {
    const response = await fetch(`http://127.0.0.1:${port}/session/${encodeURIComponent(sessionId)}${part}`, {
      headers: { authorization: `Basic ${btoa(`opencode:${password}`)}` },
      signal: AbortSignal.timeout(5 * SECOND),
    });
    return response.json();
  }

  return {
    async status(sessionId) {
      const [last] = z.array(Failed).parse(await get(sessionId, '/message?limit=1'));
      return last?.info.error.data.statusCode;
    },
    async usage(_, sessionId) {
      const { cost, tokens } = Totals.parse(await get(sessionId));
      const before = counted;
      counted = {
        input: tokens.input + tokens.cache.read + tokens.cache.write,
        output: tokens.output + tokens.reasoning,
        cost,
      };
      return {
        inputTokens: counted.input - before.input,
        outputTokens: counted.output - before.output,
        // A model with no price in its list costs zero there.
        costUsd: cost - before.cost || null,
      };
    },
  };
}
