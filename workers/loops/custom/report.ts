import type { Digest } from '../../../core/digest.ts';
import type { Effect } from '../../../core/effects.ts';
import type { CheckResult } from '../../../core/evidence.ts';
import { t } from '../../../core/i18n/index.ts';
import type { Item, ItemReport, Outcome } from '../../../core/runs.ts';
import { inertMarkdown } from '../../../core/text/inert.ts';
import { clippedLine } from '../../../core/text/plain.ts';
import { lineFor, section } from '../../runtime/brief.ts';
import type { Reply } from './reply.ts';
import type { Destination, Scene, Subject } from './subject.ts';

const LONGEST_SUMMARY = 500;
const MOST_POINTS = 40;

const OUTCOMES: Partial<Record<Effect['kind'], Outcome>> = {
  'issue.comment': 'answered',
  'issue.label': 'labelled',
  'review.draft': 'reviewed',
  'mail.draft': 'drafted',
  'mail.label': 'labelled',
};

export function reportOf(scene: Scene, { item, destination }: Subject, reply: Reply): ItemReport {
  const summary =
    clippedLine(reply.summary, LONGEST_SUMMARY) || t('The agent gave no summary that can be kept.');
  if (!reply.matters) return { outcome: 'quiet', summary };
  const effects = destination ? effectsFor(destination, reply) : [];
  const [first] = effects;
  return {
    outcome: (first && OUTCOMES[first.kind]) ?? 'briefed',
    // Its briefing says nothing of a confidential item, so the details are kept here, in the app.
    summary: item.confidential ? [summary, reply.details].filter(Boolean).join('\n') : summary,
    briefing: briefingOf(scene, item, summary, reply.details),
    ...(destination && first && writesTo(destination, effects)),
  };
}

/** The model's words go in `body`. All else is the destination's. */
export function effectsFor(
  destination: Destination,
  { message, label }: Pick<Reply, 'message' | 'label'>,
): Effect[] {
  const effects: (Effect | '' | undefined)[] = [];
  if (destination.kind === 'issue') {
    const { ref } = destination;
    effects.push(message && { kind: 'issue.comment', ...ref, body: signed(message), internal: false });
    effects.push(label && { kind: 'issue.label', ...ref, label });
  } else if (destination.kind === 'change') {
    const { ref, range } = destination;
    effects.push(message && { kind: 'review.draft', ...ref, range, body: signed(message), notes: [] });
  } else {
    const { message: id, reply } = destination;
    effects.push(message && reply && { kind: 'mail.draft', message: id, ...reply, body: message });
    effects.push(label && { kind: 'mail.label', message: id, label });
  }
  return effects.flatMap((effect) => effect || []);
}

export function writesTo(
  { account, precondition }: Destination,
  effects: readonly Effect[],
): Required<Pick<ItemReport, 'proposals' | 'precondition'>> {
  const unanswered = effects.some(({ kind }) => kind === 'mail.draft');
  return {
    proposals: effects.map((effect) => ({ role: effect.kind, account, effect })),
    precondition: precondition.kind === 'mail-unchanged' ? { ...precondition, unanswered } : precondition,
  };
}

/** It counts as handled: the same item would only cost the same call again. */
export function rejection(scene: Scene, { item }: Subject, { command }: CheckResult): ItemReport {
  const summary = t('The answer did not pass {{command}}, so nothing was written.', {
    command: clippedLine(command, 100),
  });
  return { outcome: 'escalated', summary, briefing: briefingOf(scene, item, summary) };
}

export function briefingOf({ turn, settings }: Scene, item: Item, summary: string, details = ''): Digest {
  const points = details
    .split('\n')
    .flatMap((line) => line.replace(/^\s*[-*•]\s+/, '').trim() || [])
    .map((text) => ({ text }));
  const sections = [
    section(t('Details'), item.confidential ? [] : points, MOST_POINTS),
    { heading: t('About'), lines: settings.source === 'clock' ? [] : [lineFor(item)] },
  ];
  return {
    title: turn.loop.name ?? t('Custom loop'),
    summary: item.confidential ? t('It is confidential, so the result stays in the app.') : summary,
    sections: sections.filter(({ lines }) => lines.length > 0),
    urgency: 'routine',
  };
}

/** Made inert first, so that an open fence cannot swallow the signature. */
function signed(text: string): string {
  return `${inertMarkdown(text)}\n\n---\n\n_${t('Written by Loop X, an AI assistant.')}_`;
}
