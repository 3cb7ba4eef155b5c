import { z } from 'zod';
import { t } from '../../core/i18n/index.ts';
import { clippedLine } from '../../core/text/plain.ts';
import { jsonIn, listTooLong, unexpectedAnswer } from '../http/problems.ts';
import { QUERIES } from './manifest.ts';
import { rateLimited } from './refusals.ts';
import type { Session } from './session.ts';

const MAX_PAGES = 50;

const Errors = z.object({
  errors: z.array(z.object({ type: z.string().optional(), message: z.string() })).min(1),
});

/** All nodes of one of the manifest's queries. GraphQL reports its failures, rate limits too, inside a 200. */
export async function queryAll<Node>(
  { graph, graphTransport: transport, host }: Session,
  name: keyof typeof QUERIES,
  about: { owner: string; repo: string; number: number },
  node: z.ZodType<Node>,
): Promise<Node[]> {
  const pageInfo = z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullable() });
  const parent = z.object({ list: z.object({ nodes: z.array(node.nullable()), pageInfo }) });
  const Answer = z.object({ data: z.object({ repository: z.object({ parent }) }) });
  const nodes: Node[] = [];
  let after: string | null = null;
  for (let page = 0; page < MAX_PAGES; page++) {
    const body: string = JSON.stringify({ query: QUERIES[name], variables: { ...about, after } });
    const reply = await transport.send({ method: 'POST', url: `${graph}/graphql`, body, onlyReads: true });
    const value = jsonIn(reply);
    const list = Answer.safeParse(value).data?.data.repository.parent.list;
    if (!list) {
      const [error] = Errors.safeParse(value).data?.errors ?? [];
      if (!error) throw transport.error(unexpectedAnswer(host));
      if (error.type?.startsWith('RATE_LIMIT')) throw transport.error(rateLimited(reply));
      throw transport.error({
        kind: error.type === 'FORBIDDEN' ? 'forbidden' : 'bad-answer',
        message: t('{{host}} rejected the request ({{said}}).', {
          host,
          said: clippedLine(error.message, 200),
        }),
      });
    }
    nodes.push(...list.nodes.filter((each) => each !== null));
    if (!list.pageInfo.hasNextPage) return nodes;
    after = list.pageInfo.endCursor;
  }
  throw transport.error(listTooLong(host));
}
