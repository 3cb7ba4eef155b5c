import { REST, type RESTOptions, type RequestData, type RouteLike } from '@discordjs/rest';
import { z } from 'zod';
import { HOUR } from '../../core/basics.ts';
import { t } from '../../core/i18n/index.ts';
import type { Problem } from '../../core/problem.ts';
import type { Home } from '../chat/addresses.ts';
import { remember } from '../chat/remember.ts';
import type { ClientContext } from '../client.ts';
import { answersFrom } from '../http/answers.ts';
import { hasStatus, jsonIn } from '../http/problems.ts';
import { createTransport, type Transport } from '../http/transport.ts';
import { DiscordBotSettings } from './manifest.ts';

export const Snowflake = z.string().regex(/^\d{1,20}$/);

export const User = z.object({
  id: Snowflake,
  username: z.string(),
  global_name: z.string().nullish(),
  bot: z.boolean().optional(),
  system: z.boolean().optional(),
});
export type User = z.infer<typeof User>;

const Prepared = z.object({
  method: z.string(),
  headers: z.record(z.string(), z.string()),
  body: z.union([z.string(), z.instanceof(FormData)]).nullish(),
});

export interface Session {
  readonly context: ClientContext;
  readonly transport: Transport;
  readonly home: Home;
  readonly token: string;
  me(): Promise<User>;
  get<Value>(shape: z.ZodType<Value>, route: RouteLike, query?: Record<string, string>): Promise<Value>;
  /** An answer of the wrong shape leaves a write unconfirmed, not failed. */
  write<Value>(
    shape: z.ZodType<Value>,
    method: 'post' | 'put' | 'patch',
    route: RouteLike,
    data?: RequestData,
  ): Promise<Value>;
}

/** For `catch`: what is gone, or was never there, is nothing. */
export function unlessMissing(error: unknown): undefined {
  if (hasStatus(error, 404)) return undefined;
  throw error;
}

export async function openSession(context: ClientContext): Promise<Session> {
  const { url: base } = DiscordBotSettings.parse(context.settings);
  const home = { base: new URL(base), domains: ['discord.gg'] };
  const token = await context.secret();
  const transport = createTransport(context, {
    base,
    headers: { authorization: `Bot ${token}` },
    secrets: [token],
    explain: (_, usual) => withFix(usual),
  });

  // The library only words the requests: it gets neither the network nor the token, and sees no refusal to repeat.
  const makeRequest: RESTOptions['makeRequest'] = async (url, init) => {
    const { method, headers, body } = Prepared.parse(init);
    const reply = await transport.send({
      method,
      url,
      headers: { 'user-agent': headers['User-Agent'] ?? '' },
      ...(body instanceof FormData ? { form: body } : { body: body ?? undefined }),
    });
    return Response.json(jsonIn(reply) ?? null);
  };
  const rest = new REST({
    api: `${base}/api`,
    makeRequest,
    retries: 0,
    timeout: HOUR,
    hashSweepInterval: 0,
    handlerSweepInterval: 0,
  });

  const { read, write } = answersFrom(transport, home.base.host);
  const get: Session['get'] = (shape, route, query) =>
    read(shape, rest.get(route, { auth: false, query: new URLSearchParams(query) }));
  const me = remember(() => get(User, '/users/@me'));

  return {
    context,
    transport,
    home,
    token,
    me: () => me(''),
    get,
    write: (shape, method, route, data) => write(shape, rest[method](route, { ...data, auth: false })),
  };
}

export function withFix(problem: Problem): Problem {
  if (problem.kind === 'signed-out')
    return {
      ...problem,
      fix: t('Reset the bot’s token in the Developer Portal, and save it in the account.'),
    };
  if (problem.kind === 'forbidden')
    return { ...problem, fix: t('Test the account, and check the bot’s permissions in that channel.') };
  return problem;
}
