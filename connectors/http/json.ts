import type { Reply } from './exchange.ts';
import { jsonIn, listTooLong, unconfirmed, unreadable } from './problems.ts';
import type { Request, Transport } from './transport.ts';

const MAX_PAGES = 200;
const MAX_LIST_BYTES = 100 * 2 ** 20;

export async function sendJson(transport: Transport, request: Request): Promise<unknown> {
  const reply = await transport.send(request);
  const writing = (request.method ?? 'GET') !== 'GET';
  if (writing && jsonIn(reply) === undefined) throw transport.error(unconfirmed(reply.url.host));
  return valueOf(transport, reply);
}

/** Reads a value, and when it is a list, all its pages. */
export async function readAllPages(transport: Transport, url: string): Promise<unknown> {
  const pages: unknown[] = [];
  for await (const value of pagesOf(transport, { url })) {
    if (!Array.isArray(value) && pages.length === 0) return value;
    pages.push(value);
  }
  return pages.flat();
}

/** Each page that `Link` headers lead to. A list is never cut short in silence. */
export async function* pagesOf(
  transport: Transport,
  { url, headers }: Pick<Request, 'url' | 'headers'>,
): AsyncIterable<unknown> {
  let next: URL | undefined = new URL(url);
  for (let pages = 0, bytes = 0; next; pages++) {
    if (pages === MAX_PAGES || bytes > MAX_LIST_BYTES) throw transport.error(listTooLong(next.host));
    const reply = await transport.send({ url: next.href, headers });
    yield valueOf(transport, reply);
    bytes += reply.body.length;
    next = nextPage(reply);
  }
}

/**
 * Takes only the query from the link. A server behind a gateway often names itself by an inner address,
 * and the token must go nowhere but the account's own.
 */
function nextPage({ url, headers }: Reply): URL | undefined {
  const [, link] = /<([^<>]*)>[^<>,]*;\s*rel="?next\b/i.exec(headers.link ?? '') ?? [];
  if (link === undefined) return undefined;
  const next = new URL(url);
  next.search = URL.parse(link, url.href)?.search ?? url.search;
  return next;
}

function valueOf(transport: Transport, reply: Reply): unknown {
  const value = jsonIn(reply);
  if (value !== undefined) return value;
  throw transport.error(unreadable(reply));
}
