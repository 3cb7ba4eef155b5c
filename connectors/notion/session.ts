import { Client } from '@notionhq/client';
import { HOUR } from '../../core/basics.ts';
import { t } from '../../core/i18n/index.ts';
import type { Problem } from '../../core/problem.ts';
import type { ClientContext } from '../client.ts';
import { answersFrom, type Answers } from '../http/answers.ts';
import type { Reply } from '../http/exchange.ts';
import { isWebPage, jsonIn, notTheService } from '../http/problems.ts';
import { createTransport, type Transport } from '../http/transport.ts';
import { confinedTo, NotionSettings, parentIdOf } from './manifest.ts';

export interface Session extends Answers {
  readonly api: Client;
  readonly transport: Transport;
  readonly host: string;
  readonly signal: AbortSignal;
  /** The id of the page for digests. */
  readonly parent: string | undefined;
}

export async function openSession(context: ClientContext): Promise<Session> {
  const settings = NotionSettings.parse(context.settings);
  const { host } = new URL(settings.url);
  const parent = parentIdOf(settings.parent);
  const token = await context.secret();
  const transport = createTransport(
    { ...context, routes: confinedTo(parent, context.routes) },
    {
      base: settings.url,
      headers: { authorization: `Bearer ${token}`, 'notion-version': Client.defaultNotionVersion },
      secrets: [token],
      explain,
    },
  );

  // The SDK only words the requests. The token, the time limit and the retries are the transport's.
  const api = new Client({
    baseUrl: settings.url,
    retry: false,
    timeoutMs: HOUR,
    logger: () => undefined,
    async fetch(url, { method, body } = {}) {
      const onlyReads = url.endsWith('/search');
      const reply = await transport.send({
        method,
        url,
        body: typeof body === 'string' ? body : undefined,
        onlyReads,
      });
      if (isWebPage(reply) && (method === 'GET' || onlyReads)) throw transport.error(notTheService(host));
      return {
        ok: true,
        status: reply.status,
        headers: {},
        text: async () => JSON.stringify(jsonIn(reply) ?? {}),
      };
    },
  });

  return { api, transport, host, signal: context.signal, parent, ...answersFrom(transport, host) };
}

function explain({ status }: Reply, usual: Problem): Problem {
  // Someone was editing the parent at that instant. Nothing was saved.
  if (status === 409) return { ...usual, kind: 'unavailable', fix: t('Loop X waits and tries again.') };
  if (usual.kind === 'forbidden') return { ...usual, fix: t('Let the integration read and insert content.') };
  if (usual.kind !== 'not-found') return usual;
  return {
    kind: 'not-found',
    message: t('The Notion page is not shared with the integration, or is gone.'),
    fix: t('On the page, choose •••, then Connections, then the integration.'),
  };
}
