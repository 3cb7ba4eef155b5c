import type { Connection } from '../../core/connector.ts';
import { t } from '../../core/i18n/index.ts';
import type { ClientContext } from '../client.ts';
import { tokenWarnings } from '../hosting.ts';
import { hasStatus } from '../http/problems.ts';
import { peekAssigned } from '../tracker/issues.ts';
import { changes } from './changes.ts';
import { ci } from './ci.ts';
import { codeHost } from './code.ts';
import { issueTracker } from './issues.ts';
import { TokenReply } from './replies.ts';
import { openSession, type Session } from './session.ts';
import { tags } from './tags.ts';
import { todos } from './todos.ts';
import { effectWriter } from './writer.ts';

export async function open(context: ClientContext): Promise<Connection> {
  const session = await openSession(context);
  const issues = issueTracker(session);
  return {
    test: () => test(session),
    peek: () => peekAssigned(issues),
    issues,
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
  warnings.push(...tokenWarnings(url, token?.expires_at));
  const missing = token && !token.scopes.includes('api') ? ['api'] : [];
  return { identity: `${user.name} (@${user.username})`, missing, warnings };
}
