import { createRequesterFn, type FormattedResponse } from '@gitbeaker/requester-utils';
import { Gitlab } from '@gitbeaker/rest';
import { z } from 'zod';
import { t } from '../../core/i18n/index.ts';
import type { ClientContext } from '../client.ts';
import { answersFrom, type Answers } from '../http/answers.ts';
import { readAllPages, sendJson } from '../http/json.ts';
import { hasStatus } from '../http/problems.ts';
import { createTransport, type Transport } from '../http/transport.ts';
import { GitLabSettings } from './manifest.ts';
import { UserReply } from './replies.ts';

export interface Session extends GitLabSettings, Answers {
  readonly api: InstanceType<typeof Gitlab<false>>;
  readonly transport: Transport;
  readonly host: string;
  readonly token: string;
  me(): Promise<UserReply>;
}

export const PAGE_SIZE = 100;
export const OLDEST_FIRST = { orderBy: 'created_at', sort: 'asc', perPage: PAGE_SIZE } as const;

const Prepared = z.object({
  method: z.string(),
  prefixUrl: z.string(),
  searchParams: z.string().optional(),
  body: z.string().optional(),
});
const Answer = z.union([z.array(z.looseObject({})), z.looseObject({})]).catch({});

export async function openSession(context: ClientContext): Promise<Session> {
  const settings = GitLabSettings.parse(context.settings);
  const { host } = new URL(settings.url);
  const token = await context.secret();
  const transport = createTransport(context, {
    base: settings.url,
    certificate: settings.certificate,
    headers: { 'private-token': token, accept: 'application/json' },
    secrets: [token],
  });

  // gitbeaker only words the requests. Its own requester repeats a write ten times after a 502 and hangs
  // the token on its errors, so it gets neither the network nor the token.
  async function request(endpoint: string, options: unknown): Promise<FormattedResponse> {
    const { method, prefixUrl, searchParams, body } = Prepared.parse(options);
    const url = new URL(`${prefixUrl.replace(/\/$/, '')}/${endpoint}`);
    url.search = searchParams ?? '';
    const value = await (method === 'GET' && !url.searchParams.has('page')
      ? readAllPages(transport, url.href)
      : sendJson(transport, { method, url: url.href, body }));
    return { body: Answer.parse(value), headers: {}, status: 200 };
  }

  const requesterFn = createRequesterFn(async (_, options) => options, request);
  const api = new Gitlab({ host: settings.url, requesterFn, rateLimits: {}, queryTimeout: null });

  const { read, write } = answersFrom(transport, host);

  let user: UserReply | undefined;
  async function me(): Promise<UserReply> {
    user ??= await read(UserReply, api.Users.showCurrentUser()).catch((error: unknown) => {
      if (!hasStatus(error, 404)) throw error;
      throw transport.error({
        kind: 'invalid',
        message: t('There is no GitLab at {{url}}.', { url: settings.url }),
        fix: t('Enter the address of GitLab’s front page, not of a group or a project.'),
      });
    });
    return user;
  }

  return { ...settings, api, transport, host, token, me, read, write };
}
