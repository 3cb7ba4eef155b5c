import type { EffectWriter } from '../../core/connector.ts';
import type { EffectOf, EffectResult } from '../../core/effects.ts';
import { t } from '../../core/i18n/index.ts';
import { clip } from '../../core/text/plain.ts';
import { refuseEffect } from '../client.ts';
import { descriptionOf } from '../hosting.ts';
import { hasStatus } from '../http/problems.ts';
import { closingMarker, markerFor, withMarker } from '../marker.ts';
import { hasLabel } from '../tracker/issues.ts';
import { requestsFrom } from './code.ts';
import { readComments, readIssue } from './issues.ts';
import { referenceOf } from './merge-requests.ts';
import { IssueReply, MergeRequestReply, NoteReply } from './replies.ts';
import { draftReview, findReview } from './review.ts';
import type { Session } from './session.ts';
import { findReply, replyInThread } from './thread-reply.ts';

const LONGEST_TITLE = 255;

export function effectWriter(session: Session, account: string): EffectWriter {
  return {
    async perform(effect, key) {
      if (effect.kind === 'issue.comment') return comment(session, effect, key);
      if (effect.kind === 'issue.label') return label(session, effect);
      if (effect.kind === 'change.open') return openChange(session, effect, key);
      if (effect.kind === 'change.reply') return replyInThread(session, effect, key);
      if (effect.kind === 'review.draft') return draftReview(session, effect, key);
      return refuseEffect(effect, account);
    },
    async lookUp(effect, key) {
      if (effect.kind === 'issue.comment') return findComment(session, effect, key);
      if (effect.kind === 'issue.label') return findLabel(session, effect);
      if (effect.kind === 'change.open') return findChange(session, effect, key);
      if (effect.kind === 'change.reply') return findReply(session, effect, key);
      if (effect.kind === 'review.draft') return findReview(session, effect, key);
      return refuseEffect(effect, account);
    },
  };
}

async function comment(
  session: Session,
  effect: EffectOf<'issue.comment'>,
  key: string,
): Promise<EffectResult> {
  const { project, issue, body, internal } = effect;
  // Read first: nothing may fail between a stored write and its result.
  const { url, reference } = await readIssue(session, effect);
  const call = session.api.IssueNotes.create(project, Number(issue), withMarker(body, key), { internal });
  const note = await session.write(NoteReply.pick({ id: true }), call);
  return { url: `${url}#note_${note.id}`, reference };
}

async function findComment(
  session: Session,
  effect: EffectOf<'issue.comment'>,
  key: string,
): Promise<EffectResult | undefined> {
  const comments = await readComments(session, effect);
  const own = comments.find(
    ({ origin, body }) => origin === 'loopx' && closingMarker(body) === markerFor(key),
  );
  if (!own) return undefined;
  const { url, reference } = await readIssue(session, effect);
  return { url: `${url}#note_${own.id}`, reference };
}

async function label(
  { api, write, transport }: Session,
  effect: EffectOf<'issue.label'>,
): Promise<EffectResult> {
  const call = api.Issues.edit(effect.project, Number(effect.issue), { addLabels: effect.label });
  const issue = await write(IssueReply, call);
  const reference = issue.references.full;
  if (hasLabel(issue.labels, effect.label)) return { url: issue.web_url, reference };
  // GitLab answers 200 and drops the label when the user's role may not set it.
  throw transport.error({
    kind: 'forbidden',
    message: t('GitLab did not put the label {{label}} on {{reference}}.', {
      label: effect.label,
      reference,
    }),
    fix: t('Setting labels takes at least the Reporter role in the project.'),
  });
}

async function findLabel(
  session: Session,
  effect: EffectOf<'issue.label'>,
): Promise<EffectResult | undefined> {
  const { labels, url, reference } = await readIssue(session, effect);
  return hasLabel(labels, effect.label) ? { url, reference } : undefined;
}

async function openChange(
  session: Session,
  effect: EffectOf<'change.open'>,
  key: string,
): Promise<EffectResult> {
  const { project, branch, target, title } = effect;
  const description = descriptionOf(session.transport, effect, key);
  const earlier = await findChange(session, effect, key);
  if (earlier) return earlier;
  try {
    const call = session.api.MergeRequests.create(project, branch, target, clip(title, LONGEST_TITLE), {
      description,
    });
    return resultOf(await session.write(MergeRequestReply, call));
  } catch (error) {
    const openedMeanwhile = hasStatus(error, 409) && (await findChange(session, effect, key));
    if (openedMeanwhile) return openedMeanwhile;
    throw error;
  }
}

/** The branch's open request, or this very effect's one even if it has been merged or closed since. */
async function findChange(
  session: Session,
  { project, branch }: EffectOf<'change.open'>,
  key: string,
): Promise<EffectResult | undefined> {
  const requests = await requestsFrom(session, project, branch);
  const found = requests.find(
    ({ state, description }) => state === 'opened' || description.includes(markerFor(key)),
  );
  return found && resultOf(found);
}

function resultOf(request: MergeRequestReply): EffectResult {
  return { url: request.web_url, reference: referenceOf(request) };
}
