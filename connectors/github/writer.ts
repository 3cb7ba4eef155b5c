import type { EffectWriter } from '../../core/connector.ts';
import type { EffectOf, EffectResult } from '../../core/effects.ts';
import { t } from '../../core/i18n/index.ts';
import { clip } from '../../core/text/plain.ts';
import { refuseEffect } from '../client.ts';
import { descriptionOf } from '../hosting.ts';
import { hasStatus } from '../http/problems.ts';
import { closingMarker, markerFor, withMarker } from '../marker.ts';
import { hasLabel } from '../tracker/issues.ts';
import { readComments, readIssue } from './issues.ts';
import { pullsFrom, referenceOf } from './pulls.ts';
import { CommentReply, Label, PullReply } from './replies.ts';
import { findRepository } from './repositories.ts';
import { draftReview, findReview } from './reviews.ts';
import type { Session } from './session.ts';
import { findReply, reply } from './threads.ts';

const LONGEST_TITLE = 255;

export function effectWriter(session: Session): EffectWriter {
  return {
    async perform(effect, key) {
      if (effect.kind === 'issue.comment') return comment(session, effect, key);
      if (effect.kind === 'issue.label') return label(session, effect);
      if (effect.kind === 'change.open') return openPull(session, effect, key);
      if (effect.kind === 'change.reply') return reply(session, effect, key);
      if (effect.kind === 'review.draft') return draftReview(session, effect, key);
      return refuseEffect(effect, session.context.account);
    },
    async lookUp(effect, key) {
      if (effect.kind === 'issue.comment') return findComment(session, effect, key);
      if (effect.kind === 'issue.label') return findLabel(session, effect);
      if (effect.kind === 'change.open') return findPull(session, effect, key);
      if (effect.kind === 'change.reply') return findReply(session, effect, key);
      if (effect.kind === 'review.draft') return findReview(session, effect, key);
      return refuseEffect(effect, session.context.account);
    },
  };
}

async function comment(
  session: Session,
  effect: EffectOf<'issue.comment'>,
  key: string,
): Promise<EffectResult> {
  // Read first: nothing may fail between a stored write and its result.
  const { url, reference } = await readIssue(session, effect);
  if (effect.internal) {
    return {
      url,
      reference,
      skipped: t('The comment is for members only, and GitHub has no such comments.'),
    };
  }
  const { at } = await findRepository(session, effect.project);
  const body = withMarker(effect.body, key);
  const call = session.api.issues.createComment({ ...at, issue_number: Number(effect.issue), body });
  return { url: (await session.write(CommentReply.pick({ html_url: true }), call)).html_url, reference };
}

async function findComment(
  session: Session,
  effect: EffectOf<'issue.comment'>,
  key: string,
): Promise<EffectResult | undefined> {
  const { id } = await session.me();
  const comments = await readComments(session, effect.project, effect.issue);
  const own = comments.find(({ user, body }) => user.id === id && closingMarker(body) === markerFor(key));
  return own && { url: own.html_url, reference: (await readIssue(session, effect)).reference };
}

async function label(session: Session, effect: EffectOf<'issue.label'>): Promise<EffectResult> {
  const { url, reference } = await readIssue(session, effect);
  const { at } = await findRepository(session, effect.project);
  const call = session.api.issues.addLabels({
    ...at,
    issue_number: Number(effect.issue),
    labels: [effect.label],
  });
  const labels = await session.write(Label.array(), call);
  if (hasLabel(labels, effect.label)) return { url, reference };
  throw session.transport.error({
    kind: 'forbidden',
    message: t('GitHub did not put the label {{label}} on {{reference}}.', {
      label: effect.label,
      reference,
    }),
    fix: t('Create the label in the repository, or ask for write access to it.'),
  });
}

async function findLabel(
  session: Session,
  effect: EffectOf<'issue.label'>,
): Promise<EffectResult | undefined> {
  const { labels, url, reference } = await readIssue(session, effect);
  return hasLabel(labels, effect.label) ? { url, reference } : undefined;
}

async function openPull(
  session: Session,
  effect: EffectOf<'change.open'>,
  key: string,
): Promise<EffectResult> {
  const { branch: head, target: base } = effect;
  const body = descriptionOf(session.transport, effect, key);
  const earlier = await findPull(session, effect, key);
  if (earlier) return earlier;
  const repository = await findRepository(session, effect.project);
  try {
    const call = session.api.pulls.create({
      ...repository.at,
      head,
      base,
      title: clip(effect.title, LONGEST_TITLE),
      body,
    });
    const { number, html_url: url } = await session.write(PullReply, call);
    return { url, reference: referenceOf({ repository, number }) };
  } catch (error) {
    const openedMeanwhile = hasStatus(error, 409, 422) && (await findPull(session, effect, key));
    if (openedMeanwhile) return openedMeanwhile;
    throw error;
  }
}

/** The branch's open pull request, or this very effect's one even if it has been merged or closed since. */
async function findPull(
  session: Session,
  { project, branch }: EffectOf<'change.open'>,
  key: string,
): Promise<EffectResult | undefined> {
  const pulls = await pullsFrom(session, project, branch);
  const found = pulls.find(({ state, body }) => state === 'open' || body.includes(markerFor(key)));
  return found && { url: found.html_url, reference: referenceOf(found) };
}
