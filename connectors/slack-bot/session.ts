import { LogLevel, WebAPIRequestError, WebClient, type Logger } from '@slack/web-api';
import { z } from 'zod';
import type { Home } from '../chat/addresses.ts';
import { remember } from '../chat/remember.ts';
import type { ClientContext } from '../client.ts';
import { answersFrom, type Answers } from '../http/answers.ts';
import { jsonIn, unconfirmed, unreadable } from '../http/problems.ts';
import { createTransport, type Transport } from '../http/transport.ts';
import { SlackBotSettings } from './manifest.ts';
import { problemOfCode, Refusal } from './refusals.ts';

const Outcome = z.object({
  ok: z.boolean(),
  error: z.string().max(100).default(''),
  needed: z.string().max(200).optional(),
});

const Self = z.object({
  url: z.string(),
  team: z.string(),
  team_id: z.string(),
  enterprise_id: z.string().nullish(),
  user: z.string(),
  user_id: z.string(),
  response_metadata: z.object({ scopes: z.array(z.string()).optional() }),
});
export type Self = z.infer<typeof Self>;

export interface Session extends Answers {
  readonly context: ClientContext;
  readonly api: WebClient;
  readonly transport: Transport;
  readonly home: Home;
  me(): Promise<Self>;
  /** Asks afresh, so that it notices a revoked token. */
  signIn(): Promise<Self>;
}

const ignore = (): void => undefined;

/** The libraries' logs hold whole messages and the socket's ticket. What matters arrives as a problem. */
export const SILENT: Logger = {
  debug: ignore,
  info: ignore,
  warn: ignore,
  error: ignore,
  setLevel: ignore,
  setName: ignore,
  getLevel: () => LogLevel.ERROR,
};

export async function openSession(context: ClientContext): Promise<Session> {
  const { url: base } = SlackBotSettings.parse(context.settings);
  const home = { base: new URL(base), domains: ['slack.com'] };
  const { host } = home.base;
  const [botToken = '', appToken = ''] = (await context.secret()).split('\n');
  const transport = createTransport(context, { base, secrets: [botToken, appToken] });

  // The library only words the requests: it gets neither the network nor a token, and repeats nothing.
  async function fetch(address: string | URL, init?: { body?: unknown }): Promise<Response> {
    const url = String(address);
    const path = url.slice(base.length);
    const onlyReads = context.routes.some((route) => route.path === path && route.access === 'read');
    const reply = await transport.send({
      method: 'POST',
      url,
      headers: { authorization: `Bearer ${path.startsWith('/api/apps.') ? appToken : botToken}` },
      form: new URLSearchParams(z.string().parse(init?.body)),
      onlyReads,
    });
    const outcome = Outcome.safeParse(jsonIn(reply)).data;
    if (!outcome && !onlyReads) throw transport.error(unconfirmed(host));
    if (!outcome) throw transport.error(unreadable(reply));
    if (!outcome.ok)
      throw new Refusal(transport.error(problemOfCode(outcome, host, !onlyReads)).problem, outcome.error);
    const scopes = reply.headers['x-oauth-scopes'];
    return new Response(reply.body.toString(), {
      headers: scopes === undefined ? {} : { 'x-oauth-scopes': scopes },
    });
  }

  const api = new WebClient(undefined, {
    slackApiUrl: `${base}/api/`,
    fetch,
    logger: SILENT,
    retryConfig: { retries: 0 },
  });

  const answers = answersFrom(transport, host);
  const read: Answers['read'] = (shape, call) => answers.read(shape, call.catch(unwrap));
  const write: Answers['write'] = (shape, call) => answers.write(shape, call.catch(unwrap));
  const signIn = (): Promise<Self> => read(Self, api.auth.test());
  const me = remember(signIn);

  return { context, api, transport, home, me: () => me(''), signIn, read, write };
}

/** The library wraps whatever `fetch` throws. */
function unwrap(error: unknown): never {
  throw error instanceof WebAPIRequestError ? error.original : error;
}
