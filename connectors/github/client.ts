import type { Connection } from '../../core/connector.ts';
import { t } from '../../core/i18n/index.ts';
import type { ClientContext } from '../client.ts';
import { tokenWarnings } from '../hosting.ts';
import { peekAssigned } from '../tracker/issues.ts';
import { changes } from './changes.ts';
import { actions } from './ci.ts';
import { codeHost } from './code.ts';
import { issueTracker } from './issues.ts';
import { listProjects } from './repositories.ts';
import { openSession, type Session } from './session.ts';
import { tags } from './tags.ts';
import { todos } from './todos.ts';
import { effectWriter } from './writer.ts';

export async function open(context: ClientContext): Promise<Connection> {
  const session = await openSession(context);
  const issues = issueTracker(session);
  return {
    test: () => test(session),
    peek: async () => ({ ...(await peekAssigned(issues)), errors: signOnWarnings(session) }),
    issues,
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
  const expiresOn = headers['github-authentication-token-expiration']?.slice(0, 10);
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
  warnings.push(...tokenWarnings(session.web, expiresOn));
  const missing = scopes?.every((scope) => scope !== 'repo' && scope !== 'public_repo') ? ['repo'] : [];
  return { identity: name ? `${name} (@${login})` : `@${login}`, missing, warnings };
}

function signOnWarnings(session: Session): string[] {
  if (!session.lacksSignOn()) return [];
  return [
    t(
      'An organisation that requires single sign-on is left out. Select Configure SSO beside the token in GitHub.',
    ),
  ];
}
