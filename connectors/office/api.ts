import pLimit from 'p-limit';
import { t } from '../../core/i18n/index.ts';
import type { Route } from '../../core/manifests.ts';
import type { ClientContext } from '../client.ts';
import { answersFrom, type Answers } from '../http/answers.ts';
import { sendJson } from '../http/json.ts';
import { createTransport, type Request, type Service, type Transport } from '../http/transport.ts';

/** Google's or Microsoft's API, as one signed-in account may use it. */
export interface Api extends Answers {
  /** `request.url` is below the account's API address. */
  send(request: Request): Promise<unknown>;
  /** The same API with the route that rewrites a draft, open for this one draft. No other has that route. */
  forOwnDraft(id: string): Api;
  readonly error: Transport['error'];
  readonly host: string;
}

const OWN_DRAFT = ':ownDraft';

/** Graph allows four requests at a time for a mailbox and its calendars together, and Gmail not many more. */
const inTurn = pLimit(4);

export function openApi(context: ClientContext, service: Service, ownDraft?: string): Api {
  const { host } = new URL(service.base);
  const secrets: string[] = [];
  const transport = createTransport(
    { ...context, routes: context.routes.flatMap((route) => narrowed(route, ownDraft)) },
    {
      ...service,
      secrets,
      explain: (reply, usual) =>
        usual.kind === 'signed-out'
          ? { ...usual, fix: t('Sign in to this account again.') }
          : (service.explain?.(reply, usual) ?? usual),
    },
  );

  async function send(request: Request): Promise<unknown> {
    const token = await context.secret();
    if (!secrets.includes(token)) secrets.push(token);
    const headers = { accept: 'application/json', ...request.headers, authorization: `Bearer ${token}` };
    return sendJson(transport, { ...request, url: service.base + request.url, headers });
  }

  return {
    send: (request) => inTurn(send, request),
    ...answersFrom(transport, host),
    forOwnDraft: (id) => openApi(context, service, id),
    error: transport.error,
    host,
  };
}

function narrowed(route: Route, ownDraft = ''): Route[] {
  if (!route.path.endsWith(OWN_DRAFT)) return [route];
  return /^[\w=-]+$/.test(ownDraft) ? [{ ...route, path: route.path.replace(OWN_DRAFT, ownDraft) }] : [];
}

/** Remembers an answer for the rest of the job, but not a failure. */
export function once<Value>(ask: () => Promise<Value>): () => Promise<Value> {
  let answer: Promise<Value> | undefined;
  return () =>
    (answer ??= ask().catch((error: unknown) => {
      answer = undefined;
      throw error;
    }));
}
