import { DAY } from '../../core/basics.ts';
import type { Connection, Peek } from '../../core/connector.ts';
import { t } from '../../core/i18n/index.ts';
import { isLoopback } from '../../core/secret-fields.ts';
import type { ClientContext } from '../client.ts';
import { changes } from './changes.ts';
import { actions } from './ci.ts';
import { codeHost } from './code.ts';
import { issueTracker, readAllAssigned } from './issues.ts';
import { listProjects } from './repositories.ts';
import { openSession, type Session } from './session.ts';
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
    code: codeHost(session),
    changes: changes(session),
    ci: actions(session),
    tags: tags(session),
    todos: todos(session),
    writer: effectWriter(session),
  };
}

async function test(session: Session): ReturnType<Connection['test']> {
  const { login, name } = await session.me();
  // A token describes itself only in the headers of its answers, and a fine-grained one has no scopes.
  const { headers } = await session.transport.send({ url: `${session.rest}/user` });
  const scopes = headers['x-oauth-scopes']?.split(/,\s*/);
  const date = headers['github-authentication-token-expiration']?.slice(0, 10) ?? '';
  const projects = await listProjects(session);

  const warnings = signOnWarnings(session);
  if (!scopes) {
    warnings.push(
      t(
        'GitHub does not say what a fine-grained token may do. It needs to write Contents, Issues and Pull requests, and to read Actions and Commit statuses.',
      ),
    );
  }
  if (scopes?.includes('public_repo') && !scopes.includes('repo')) {
    warnings.push(t('The token reaches public repositories only.'));
  }
  if (projects.length === 0) {
    warnings.push(t('The token sees no repository. An organisation may still have to approve it.'));
  }
  if (Date.parse(date) - Date.now() < EXPIRY_NOTICE) {
    warnings.push(t('The token expires on {{date}}. Create a new one before then.', { date }));
  }
  if (session.web.startsWith('http:') && !isLoopback(new URL(session.web))) {
    warnings.push(t('The address starts with http://, so the token travels unencrypted.'));
  }
  const missing = scopes?.every((scope) => scope !== 'repo' && scope !== 'public_repo') ? ['repo'] : [];
  return { identity: name ? `${name} (@${login})` : `@${login}`, missing, warnings };
}

async function peek(session: Session): Promise<Peek> {
  const issues = await readAllAssigned(session);
  return { items: issues.map(({ title, url }) => ({ title, url })), errors: signOnWarnings(session) };
}

function signOnWarnings(session: Session): string[] {
  if (!session.lacksSignOn()) return [];
  return [
    t(
      'An organisation that requires single sign-on is left out. Select Configure SSO beside the token in GitHub.',
    ),
  ];
}
