import { DAY } from '../../core/basics.ts';
import type { Connection, Peek } from '../../core/connector.ts';
import { t } from '../../core/i18n/index.ts';
import { isLoopback } from '../../core/secret-fields.ts';
import type { ClientContext } from '../client.ts';
import { hasStatus } from '../http/problems.ts';
import { changes } from './changes.ts';
import { ci } from './ci.ts';
import { codeHost } from './code.ts';
import { issueTracker } from './issues.ts';
import { IssueReply, TokenReply } from './replies.ts';
import { openSession, PAGE_SIZE, type Session } from './session.ts';
import { tags } from './tags.ts';
import { todos } from './todos.ts';
import { effectWriter } from './writer.ts';

const EXPIRY_NOTICE = 14 * DAY;

export async function open(context: ClientContext): Promise<Connection> {
  const session = await openSession(context);
  return {
    test: () => test(session),
    peek: () => peek(session),
    issues: issueTracker(session),
    code: codeHost(session, context),
    changes: changes(session),
    ci: ci(session),
    tags: tags(session),
    todos: todos(session),
    writer: effectWriter(session, context.account),
  };
}

async function test({ api, read, me, transport, url }: Session): ReturnType<Connection['test']> {
  const user = await me().catch((error: unknown) => {
    if (!hasStatus(error, 403)) throw error;
    const { problem } = error;
    if (problem.kind !== 'forbidden') throw error;
    throw transport.error({
      ...problem,
      fix: t('Create a token with the api scope and save it in the account.'),
    });
  });
  // Older servers, and tokens of other kinds, cannot describe themselves.
  const token = await read(TokenReply, api.PersonalAccessTokens.show()).catch((error: unknown) => {
    if (hasStatus(error, 400, 401, 403, 404)) return undefined;
    throw error;
  });

  const warnings: string[] = [];
  if (!token) warnings.push(t('GitLab did not say which scopes the token has. It needs the api scope.'));
  if (token && Date.parse(token.expires_at) - Date.now() < EXPIRY_NOTICE) {
    warnings.push(
      t('The token expires on {{date}}. Create a new one before then.', { date: token.expires_at }),
    );
  }
  if (url.startsWith('http:') && !isLoopback(new URL(url))) {
    warnings.push(t('The address starts with http://, so the token travels unencrypted.'));
  }
  const missing = token && !token.scopes.includes('api') ? ['api'] : [];
  return { identity: `${user.name} (@${user.username})`, missing, warnings };
}

async function peek({ api, read }: Session): Promise<Peek> {
  const call = api.Issues.all({ scope: 'assigned_to_me', state: 'opened', perPage: PAGE_SIZE });
  const issues = await read(IssueReply.array(), call);
  return { items: issues.map(({ title, web_url: url }) => ({ title, url })), errors: [] };
}
