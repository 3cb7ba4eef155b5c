import { LogLevel, WebAPIRequestError, WebClient, type Logger } from '@slack/web-api';
import { z } from 'zod';
import type { Home } from '../chat/addresses.ts';
import { remember } from '../chat/remember.ts';
import type { ClientContext } from '../client.ts';
import { isWebPage, jsonIn, notTheService, unconfirmed, unexpectedAnswer } from '../http/problems.ts';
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

export interface Session {
  readonly context: ClientContext;
  readonly api: WebClient;
  readonly transport: Transport;
  readonly home: Home;
  me(): Promise<Self>;
  /** Asks afresh, so that it notices a revoked token. */
  signIn(): Promise<Self>;
  read<Value>(shape: z.ZodType<Value>, call: Promise<unknown>): Promise<Value>;
  /** An answer of the wrong shape leaves a write unconfirmed, not failed. */
  write<Value>(shape: z.ZodType<Value>, call: Promise<unknown>): Promise<Value>;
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
    if (!outcome) throw transport.error((isWebPage(reply) ? notTheService : unexpectedAnswer)(host));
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

  const parseOr =
    (problemAt: typeof unconfirmed): Session['read'] =>
    async (shape, call) => {
      const answer = await call.catch((error: unknown) => {
        throw error instanceof WebAPIRequestError ? error.original : error;
      });
      const { data, success } = shape.safeParse(answer);
      if (success) return data;
      throw transport.error(problemAt(host));
    };
  const read = parseOr(unexpectedAnswer);
  const signIn = (): Promise<Self> => read(Self, api.auth.test());
  const me = remember(signIn);

  return { context, api, transport, home, me: () => me(''), signIn, read, write: parseOr(unconfirmed) };
}
