import { z } from 'zod';
import type { IssueRef } from '../../core/capabilities/issues.ts';
import { t } from '../../core/i18n/index.ts';
import type { Problem } from '../../core/problem.ts';
import type { ClientContext } from '../client.ts';
import type { Reply } from '../http/exchange.ts';
import { hasStatus, jsonIn, unreadable } from '../http/problems.ts';
import { createTransport, type Transport } from '../http/transport.ts';
import { TICKET_KEY } from '../tracker/tickets.ts';
import { JiraSettings } from './manifest.ts';

const Me = z.object({ accountId: z.string(), displayName: z.string() });

export interface Session extends JiraSettings {
  readonly transport: Transport;
  readonly host: string;
  /** The address of the REST API. */
  readonly api: string;
  me(): Promise<z.infer<typeof Me>>;
  read<Value>(
    shape: z.ZodType<Value>,
    path: string,
    query?: Record<string, string | undefined>,
  ): Promise<Value>;
}

export async function openSession(context: ClientContext): Promise<Session> {
  const settings = JiraSettings.parse(context.settings);
  const { host } = new URL(settings.url);
  const api = `${settings.url}/rest/api/3`;
  const token = await context.secret();
  const login = Buffer.from(`${settings.email}:${token}`).toString('base64');
  const transport = createTransport(context, {
    base: settings.url,
    headers: { authorization: `Basic ${login}`, accept: 'application/json' },
    secrets: [token, login],
    explain: (reply, usual) => (reply.status === 401 || isAnonymous(reply) ? signedOut(host) : usual),
  });

  const read: Session['read'] = async (shape, path, query = {}) => {
    const url = new URL(`${api}${path}`);
    for (const [name, value] of Object.entries(query)) if (value) url.searchParams.set(name, value);
    const reply = await transport.send({ url: url.href });
    if (isAnonymous(reply)) throw transport.error(signedOut(host));
    const parsed = shape.safeParse(jsonIn(reply));
    if (parsed.success) return parsed.data;
    throw transport.error(unreadable(reply));
  };

  let user: z.infer<typeof Me> | undefined;
  async function me(): Promise<z.infer<typeof Me>> {
    user ??= await read(Me, '/myself').catch((error: unknown) => {
      if (!hasStatus(error, 404) || error.problem.kind === 'signed-out') throw error;
      throw transport.error({
        kind: 'invalid',
        message: t('There is no Jira Cloud site at {{url}}.', { url: settings.url }),
        fix: t('Check the address. Jira Data Center is not supported.'),
      });
    });
    return user;
  }

  return { ...settings, transport, host, api, me, read };
}

/** With a bad token Jira goes on as for a stranger, who is assigned nothing. Only this header says so. */
function isAnonymous({ headers }: Reply): boolean {
  return /FAILED|AUTHENTICATION_DENIED/i.test(headers['x-seraph-loginreason'] ?? '');
}

function signedOut(host: string): Problem {
  return {
    kind: 'signed-out',
    message: t('{{host}} did not accept the e-mail address and the token.', { host }),
    fix: t('The token may have expired. Create one without scopes and save it in the account.'),
  };
}

export function issuePath({ transport, host }: Session, { issue }: IssueRef): string {
  if (TICKET_KEY.test(issue)) return `/issue/${issue}`;
  throw transport.error({
    kind: 'not-found',
    message: t('{{host}} has no issue {{issue}}.', { host, issue }),
  });
}
