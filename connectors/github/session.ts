import { Octokit } from '@octokit/core';
import { restEndpointMethods } from '@octokit/plugin-rest-endpoint-methods';
import { z } from 'zod';
import { t } from '../../core/i18n/index.ts';
import type { ClientContext } from '../client.ts';
import { answersFrom } from '../http/answers.ts';
import { pagesOf, sendJson } from '../http/json.ts';
import { hasStatus } from '../http/problems.ts';
import { createTransport, type Transport } from '../http/transport.ts';
import { addressesOf, type Addresses } from './addresses.ts';
import { GitHubSettings } from './manifest.ts';
import { explainRefusal } from './refusals.ts';
import { RepositoryReply, UserReply } from './replies.ts';

/** The compiler checks that the shape accepts all that Octokit's types say the call can answer. */
type Parse = <Shape extends z.ZodType>(
  shape: Shape,
  call: Promise<{ data: NoInfer<z.input<Shape>> }>,
) => Promise<z.output<Shape>>;

export interface Session extends Addresses, Omit<GitHubSettings, 'url'> {
  readonly context: ClientContext;
  readonly api: ReturnType<typeof restEndpointMethods>['rest'];
  readonly request: Octokit['request'];
  readonly transport: Transport;
  readonly graphTransport: Transport;
  readonly host: string;
  readonly token: string;
  /** Those read in this job, by id and by lower-case path. */
  readonly repositories: Map<string, RepositoryReply>;
  me(): Promise<UserReply>;
  /** Whether a list so far has left out an organisation for which the token lacks single sign-on. */
  lacksSignOn(): boolean;
  /** All pages of a list, unless the call names one. */
  readonly read: Parse;
  /** An answer of the wrong shape leaves a write unconfirmed, not failed. */
  readonly write: Parse;
}

export const PAGE = { per_page: 100 } as const;

export async function openSession(context: ClientContext): Promise<Session> {
  const { url, ...settings } = GitHubSettings.parse(context.settings);
  const addresses = addressesOf(url);
  const { host } = new URL(addresses.web);
  const token = await context.secret();
  const transportTo = (base: string): Transport =>
    createTransport(context, {
      base,
      certificate: settings.certificate,
      headers: { authorization: `Bearer ${token}`, 'x-github-api-version': '2022-11-28' },
      secrets: [token],
      fileStorePath: '/_services/',
      explain: (reply, usual) => explainRefusal(reply, usual, base),
    });
  const plain = transportTo(addresses.rest);

  let lacksSignOn = false;
  const transport: Transport = {
    ...plain,
    async send(request) {
      // A repository is always asked for by its present name, so what moves below it has left it.
      const isBelowRepository = /^\/repos\/[^/]+\/[^/]+\//.test(request.url.slice(addresses.rest.length));
      const reply = await plain.send({ ...request, expected: isBelowRepository ? [301] : [] });
      lacksSignOn ||= reply.headers['x-github-sso']?.startsWith('partial-results') ?? false;
      if (reply.status !== 301) return reply;
      throw plain.error({ kind: 'not-found', message: t('It has been moved to another repository.') });
    },
  };

  // Octokit only words the requests. It gets neither the network nor the token, which its errors would carry.
  const octokit = new Octokit({ baseUrl: addresses.rest });
  octokit.hook.wrap('request', async (_, options) => {
    const parsed = octokit.request.endpoint.parse(options);
    const { method, url: address, headers } = parsed;
    const request = { method, url: address, headers: { accept: headers.accept ?? 'application/json' } };
    let data: unknown;
    if (method === 'GET' && options.page === undefined) {
      for await (const page of pagesOf(transport, request)) data = joinPages(data, page);
    } else data = await sendJson(transport, { ...request, body: JSON.stringify(parsed.body) });
    return { data, url: address, headers: {}, status: 200 };
  });
  const api = restEndpointMethods(octokit).rest;

  const answers = answersFrom(transport, host);
  const dataOf = async (call: Promise<{ data: unknown }>): Promise<unknown> => (await call).data;
  const read: Parse = (shape, call) => answers.read(shape, dataOf(call));

  let user: UserReply | undefined;
  async function me(): Promise<UserReply> {
    user ??= await read(UserReply, api.users.getAuthenticated()).catch((error: unknown) => {
      if (!hasStatus(error, 404)) throw error;
      throw transport.error({
        kind: 'invalid',
        message: t('There is no GitHub at {{url}}.', { url }),
        fix: t('Enter the address of GitHub’s front page, not of an organisation or a repository.'),
      });
    });
    return user;
  }

  return {
    ...settings,
    ...addresses,
    context,
    api,
    request: octokit.request,
    transport,
    graphTransport: transportTo(addresses.graph),
    host,
    token,
    repositories: new Map(),
    me,
    lacksSignOn: () => lacksSignOn,
    read,
    write: (shape, call) => answers.write(shape, dataOf(call)),
  };
}

const Wrapper = z.record(z.string(), z.unknown());

/** Some lists come bare, and some in an object beside a count or a flag such as `incomplete_results`. */
function joinPages(sofar: unknown, page: unknown): unknown {
  if (Array.isArray(sofar)) return sofar.concat(page);
  const [first, next] = [Wrapper.safeParse(sofar).data, Wrapper.safeParse(page).data];
  if (!first || !next) return sofar || page;
  return Object.fromEntries(Object.entries(first).map(([key, value]) => [key, joinPages(value, next[key])]));
}
