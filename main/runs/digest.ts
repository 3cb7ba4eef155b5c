import type { Digest, DigestLine } from '../../core/digest.ts';
import { phrase, sentences, t } from '../../core/i18n/index.ts';
import { describeProblem, type Problem } from '../../core/problem.ts';
import { Outcome } from '../../core/runs.ts';
import { clip } from '../../core/text/plain.ts';
import type { Run } from '../ledger/runs.ts';
import { deliverySentence, type ItemResult } from './result.ts';

const LONGEST_TITLE = 160;
const LONGEST_DETAIL = 400;

export const OUTCOME_HEADINGS: Readonly<Record<Outcome, string>> = {
  fixed: phrase('Fixed'),
  answered: phrase('Answered'),
  asked: phrase('Asked'),
  escalated: phrase('Escalated'),
  labelled: phrase('Labelled'),
  drafted: phrase('Drafted'),
  briefed: phrase('Briefed'),
  diagnosed: phrase('Diagnosed'),
  reviewed: phrase('Reviewed'),
  planned: phrase('Planned'),
  verified: phrase('Verified'),
  unverified: phrase('Not verified'),
  unanswered: phrase('Not answered'),
  quiet: phrase('Nothing new'),
  skipped: phrase('Skipped'),
  waiting: phrase('Waiting'),
  failed: phrase('Failed'),
};

/** The run's one message to the owner. It is drawn from the ledger, so a resumed run's is whole. */
export function buildDigest(title: string, run: Run, items: readonly ItemResult[]): Digest {
  const byOutcome = Outcome.options.map((outcome) => ({
    heading: t(OUTCOME_HEADINGS[outcome]),
    lines: items.filter((item) => item.outcome === outcome && !item.briefing).map(itemLine),
  }));
  const trouble = {
    heading: t('Loop X’s own trouble'),
    lines: [...new Set(troubleOf(run, items).map(describeProblem))].map((text) => ({
      text: clip(text, LONGEST_DETAIL),
    })),
  };
  return {
    title: run.writes === 'rehearse' ? t('{{loop}} (rehearsal)', { loop: title }) : title,
    summary: run.reason,
    sections: [...byOutcome, trouble].filter(({ lines }) => lines.length > 0),
    urgency: 'routine',
  };
}

/** A confidential item gives only its reference, and whether its writes are out. */
export function itemLine(item: ItemResult): DigestLine {
  const delivery = deliverySentence(item);
  if (item.confidential) return { text: item.reference, detail: delivery };
  const change = item.effects.find(({ effect }) => effect.kind === 'change.open')?.result;
  const holds = item.writes?.state === 'held' ? item.holds.map(({ message }) => message) : [];
  return {
    text: `${item.reference} ${clip(item.title, LONGEST_TITLE)}`,
    url: change?.url ?? item.url,
    detail: clip(sentences(delivery, ...holds, item.summary), LONGEST_DETAIL) || undefined,
  };
}

/** The run's problems as they may leave the app. One from a confidential item keeps only its kind. */
export function troubleOf(run: Run, items: readonly ItemResult[]): Problem[] {
  const unsaid = t('There was trouble with a confidential item. The details are in the app.');
  const problems = [run.problem, ...(run.unseen ?? []), ...items.flatMap(problemsOf)];
  return problems
    .filter((problem) => problem !== undefined)
    .map((problem) => (mayLeaveTheApp(problem, items) ? problem : { kind: problem.kind, message: unsaid }));
}

export function mayLeaveTheApp({ message }: Problem, items: readonly ItemResult[]): boolean {
  return !items.some((item) => item.confidential && problemsOf(item).some((own) => own?.message === message));
}

function problemsOf({ problem, writes }: ItemResult): (Problem | undefined)[] {
  return [problem, writes?.problem];
}
