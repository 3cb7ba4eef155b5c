import { z } from 'zod';
import type { Connection } from '../../core/connector.ts';
import type { EffectOf, EffectResult } from '../../core/effects.ts';
import { t } from '../../core/i18n/index.ts';
import type { ClientContext } from '../client.ts';
import { peekAssigned } from '../tracker/issues.ts';
import { ticketWriter } from '../tracker/tickets.ts';
import { findComment, postComment } from './comments.ts';
import { issueTracker } from './issues.ts';
import { issuePath, openSession, type Session } from './session.ts';

/** Browsing, commenting, and the editing that a label takes. */
const NEEDED = ['BROWSE_PROJECTS', 'ADD_COMMENTS', 'EDIT_ISSUES'];

const Permissions = z.object({
  permissions: z.record(z.string(), z.object({ havePermission: z.boolean() })),
});

export async function open(context: ClientContext): Promise<Connection> {
  const session = await openSession(context);
  const issues = issueTracker(session);
  return {
    test: () => test(session),
    peek: () => peekAssigned(issues),
    issues,
    writer: ticketWriter(context.account, {
      issue: (ref) => issues.issue(ref),
      comment: (effect, key) => postComment(session, effect, key),
      findComment: (ref, key) => findComment(session, ref, key),
      label: (effect) => addLabel(session, effect),
    }),
  };
}

/** Jira answers for all projects at once: a permission counts if any of them grants it. */
async function test(session: Session): ReturnType<Connection['test']> {
  const { displayName } = await session.me();
  const { permissions } = await session.read(Permissions, '/mypermissions', {
    permissions: NEEDED.join(','),
  });
  const missing = NEEDED.filter((name) => !permissions[name]?.havePermission);
  return { identity: `${displayName} (${session.email})`, missing, warnings: [] };
}

async function addLabel(session: Session, effect: EffectOf<'issue.label'>): Promise<EffectResult> {
  const { transport, api, url } = session;
  const { issue, label } = effect;
  const body = JSON.stringify({ update: { labels: [{ add: label }] } });
  const reply = await transport.send({
    method: 'PUT',
    url: `${api}${issuePath(session, effect)}`,
    body,
    expected: [400],
  });
  const result = { url: `${url}/browse/${issue}`, reference: issue };
  if (reply.status !== 400) return result;
  // This is how Jira says that the issue's type has no Labels field, or that it may not be edited now.
  return { ...result, skipped: t('Jira does not let {{issue}} take a label.', { issue }) };
}
