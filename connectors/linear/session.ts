import { z } from 'zod';
import type { ClientContext } from '../client.ts';
import type { CursorPage } from '../http/cursor.ts';
import { jsonIn, unconfirmed, unreadable } from '../http/problems.ts';
import { createTransport, type Transport } from '../http/transport.ts';
import { problemIn } from './errors.ts';
import { LinearSettings, OPERATIONS, type Operation } from './manifest.ts';

const Viewer = z.object({
  id: z.string(),
  name: z.string(),
  organization: z.object({ name: z.string(), urlKey: z.string() }),
});
type Viewer = z.infer<typeof Viewer>;

export interface Session {
  readonly transport: Transport;
  readonly host: string;
  readonly uploads: { readonly url: string; readonly transport: Transport };
  me(): Promise<Viewer>;
  ask<Variables, Value>(
    operation: Operation<Variables>,
    variables: Variables,
    shape: z.ZodType<Value>,
  ): Promise<Value>;
}

export async function openSession(context: ClientContext): Promise<Session> {
  const { url, uploadsUrl } = LinearSettings.parse(context.settings);
  const { host } = new URL(url);
  const key = await context.secret();
  // An API key goes bare. Only an OAuth token takes a scheme.
  const signIn = {
    headers: { authorization: key.startsWith('lin_oauth_') ? `Bearer ${key}` : key },
    secrets: [key],
  };
  const transport = createTransport(context, {
    ...signIn,
    base: url,
    explain: (reply, usual) => problemIn(reply) ?? usual,
  });

  const ask: Session['ask'] = async ({ access, query }, variables, shape) => {
    const onlyReads = access === 'read';
    const body = JSON.stringify({ query, variables });
    const reply = await transport.send({
      method: 'POST',
      url: `${url}/graphql`,
      body,
      onlyReads,
      expected: [400],
    });
    const problem = problemIn(reply);
    if (problem && (onlyReads || problem.kind !== 'unavailable')) throw transport.error(problem);
    const parsed = z.object({ data: shape }).safeParse(jsonIn(reply));
    if (parsed.success) return parsed.data.data;
    if (!onlyReads) throw transport.error(unconfirmed(host));
    throw transport.error(unreadable(reply));
  };

  let viewer: Viewer | undefined;
  return {
    transport,
    host,
    uploads: { url: uploadsUrl, transport: createTransport(context, { ...signIn, base: uploadsUrl }) },
    me: async () => (viewer ??= (await ask(OPERATIONS.viewer, {}, z.object({ viewer: Viewer }))).viewer),
    ask,
  };
}

export function pageOf<Entry>(entry: z.ZodType<Entry>): z.ZodType<CursorPage<Entry>> {
  return z
    .object({
      nodes: z.array(entry),
      pageInfo: z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullish() }),
    })
    .transform(({ nodes, pageInfo }) => ({
      entries: nodes,
      next: pageInfo.hasNextPage ? pageInfo.endCursor : undefined,
    }));
}
