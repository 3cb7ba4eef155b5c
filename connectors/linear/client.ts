import { z } from 'zod';
import type { Connection } from '../../core/connector.ts';
import type { EffectOf, EffectResult } from '../../core/effects.ts';
import { t } from '../../core/i18n/index.ts';
import type { ClientContext } from '../client.ts';
import { peekAssigned } from '../tracker/issues.ts';
import { ticketWriter } from '../tracker/tickets.ts';
import { commentIdFor, findComment, withoutTitle } from './comments.ts';
import { issueTracker, readIssue } from './issues.ts';
import { OPERATIONS } from './manifest.ts';
import { openSession, type Session } from './session.ts';

const WithId = z.object({ id: z.string() });
const Commented = z.object({ commentCreate: z.object({ comment: z.object({ url: z.string() }) }) });
const Labels = z.object({
  issueLabels: z.object({ nodes: z.array(WithId.extend({ team: WithId.nullish() })) }),
});
const LabelCreated = z.object({ issueLabelCreate: z.object({ issueLabel: WithId }) });
const LabelAdded = z.object({ issueAddLabel: z.object({ success: z.literal(true) }) });

export async function open(context: ClientContext): Promise<Connection> {
  const session = await openSession(context);
  const issues = issueTracker(session);
  return {
    async test() {
      const { name, organization } = await session.me();
      const warnings = (await issues.projects()).length === 0 ? [t('The key can see no team.')] : [];
      return { identity: `${name} (${organization.name})`, missing: [], warnings };
    },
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

/** A comment that starts a thread is for the workspace alone: only replies are synced to Slack and the like. */
async function postComment(
  session: Session,
  effect: EffectOf<'issue.comment'>,
  key: string,
): Promise<EffectResult> {
  const { id: issue, identifier } = await readIssue(session, effect);
  const body = effect.body.replace(/\/profiles(?=\/)/gi, '$&\u2060');
  const { commentCreate } = await session.ask(
    OPERATIONS.comment,
    { id: commentIdFor(key), issue, body },
    Commented,
  );
  return { url: withoutTitle(commentCreate.comment.url), reference: identifier };
}

async function addLabel(session: Session, effect: EffectOf<'issue.label'>): Promise<EffectResult> {
  const { id: issue, identifier, team, url } = await readIssue(session, effect);
  const label = await labelFor(session, effect.label, team.id);
  await session.ask(OPERATIONS.addLabel, { issue, label }, LabelAdded);
  return { url: withoutTitle(url), reference: identifier };
}

/** The workspace's or the team's own, which is made when there is none. */
async function labelFor(session: Session, name: string, team: string): Promise<string> {
  const { issueLabels } = await session.ask(OPERATIONS.labels, { name }, Labels);
  const known = issueLabels.nodes.find((label) => !label.team || label.team.id === team);
  return (
    known?.id ??
    (await session.ask(OPERATIONS.createLabel, { name, team }, LabelCreated)).issueLabelCreate.issueLabel.id
  );
}
