import type { Effect, EffectOf, Proposal } from '../../../core/effects.ts';
import { hasPassed, type Evidence, type Hold } from '../../../core/evidence.ts';
import { sentences, t } from '../../../core/i18n/index.ts';
import type { ItemReport, Outcome } from '../../../core/runs.ts';
import { clip } from '../../../core/text/plain.ts';
import type { Bench, Setback } from './agents.ts';
import type { FixerAnswer } from './answers.ts';
import { lessonScope } from './dossier.ts';
import { pageHolds } from './page-holds.ts';
import { quotesAny } from './quotes.ts';
import { changeText, escalationText, followUpText, replyText, ticketText } from './texts.ts';

/** How each way in which the work can end becomes its report. */
export interface Reports {
  reply(bench: Bench, answer: FixerAnswer): ItemReport;
  fix(bench: Bench, answer: FixerAnswer, evidence: Evidence, holds: readonly Hold[]): ItemReport;
  escalation(bench: Bench, setback: Setback): ItemReport;
}

// Every target below comes from the case. The model's answer supplies words and nothing else.

export function reply(bench: Bench, answer: FixerAnswer): ItemReport {
  const proposals = [comment(bench, replyText(answer))];
  if (answer.outcome === 'escalated') proposals.push(needsHuman(bench));
  return {
    ...report(bench, answer.outcome, answer.summary),
    // A request has no thread, so the owner reads the reply itself.
    ...(bench.request && { summary: answer.reply }),
    proposals,
    holds: pageHolds(bench, answer),
    lessons: lessons(bench, answer),
  };
}

export function escalation(bench: Bench, setback: Setback): ItemReport {
  return {
    ...report(bench, 'escalated', whatFailed(setback)),
    proposals: [comment(bench, escalationText(setback)), needsHuman(bench)],
    evidence: setback.evidence,
    holds: distinct([...setback.holds, ...pageHolds(bench, setback.answer, setback.evidence)]),
  };
}

export function fix(
  bench: Bench,
  answer: FixerAnswer,
  evidence: Evidence,
  holds: readonly Hold[],
): ItemReport {
  const { project, start } = bench;
  const branch = { project: project.code.id, branch: start.branch };
  const push = propose(project.code, 'push', { kind: 'branch.push', ...branch, commit: evidence.commit });
  const announcements = start.open
    ? [comment(bench, followUpText(start.open, answer, evidence, project.isPaired))]
    : newChange(bench, answer, evidence);
  return {
    ...report(bench, 'fixed', answer.summary),
    proposals: [push, ...announcements],
    evidence,
    holds: distinct([...holds, ...holdsOfTheCase(bench, evidence), ...pageHolds(bench, answer, evidence)]),
    lessons: lessons(bench, answer),
  };
}

/** A code host ties a change to its own issue. An issue that is kept elsewhere is told in a comment. */
function newChange(bench: Bench, answer: FixerAnswer, evidence: Evidence): Proposal[] {
  const { project, issue, start, target } = bench;
  const branch = { project: project.code.id, branch: start.branch };
  const change = propose(project.code, 'change', {
    kind: 'change.open',
    ...branch,
    ...changeText(bench, answer, evidence),
    target: target.branch,
    ...(!project.isPaired && { resolves: issue.issue }),
  });
  if (!project.isPaired) return [change];
  return [change, comment(bench, ticketText(answer, evidence), { account: project.code.account, ...branch })];
}

function distinct(holds: readonly Hold[]): Hold[] {
  return [...new Map(holds.map((hold) => [hold.message, hold])).values()];
}

/** The checks failed before the fix too, so their failing now says nothing about it. */
export function waitForGreenTarget(bench: Bench, evidence?: Evidence): ItemReport {
  const message = redTarget(bench);
  const advice = t('Mend the branch, or the project’s settings. The issue comes back by itself.');
  return {
    outcome: 'waiting',
    summary: message,
    problem: { kind: 'project', message, fix: advice },
    evidence,
  };
}

function report(bench: Bench, outcome: Outcome, summary: string): ItemReport {
  const { turn, project, issue, item, request, baseWasGreen } = bench;
  const isRedNews = !baseWasGreen && !request?.failedCommit;
  return {
    outcome,
    summary: sentences(clip(summary, 300), isRedNews && redTarget(bench)),
    precondition: {
      kind: 'issue-unchanged',
      account: project.account,
      project: project.id,
      issue: issue.issue,
      revision: item.revision,
      confidential: item.confidential,
      assigned: !turn.only,
      ...(project.isPaired && { repository: { account: project.code.account, project: project.code.id } }),
    },
  };
}

function redTarget({ project, start, target, redCommand = '' }: Bench): string {
  const branch = start.open?.branch ?? target.branch;
  return t('The checks already fail on {{branch}} in {{project}}: {{command}}', {
    branch,
    project: project.code.path,
    command: clip(redCommand, 100),
  });
}

export function whatFailed({ evidence, unresolved }: Setback): string {
  if (unresolved) return t('Conflict markers are left in {{path}}.', { path: unresolved });
  if (!evidence) return t('The agent reported a fix but changed nothing.');
  const failed = evidence.checks.find((check) => !hasPassed(check));
  if (failed) return t('The fix did not pass {{command}}.', { command: failed.command });
  return t('The reviewer disagreed: {{reason}}', { reason: evidence.review?.reason ?? '' });
}

function holdsOfTheCase({ item, issue, comments, start }: Bench, { diff }: Evidence): Hold[] {
  const holds: Hold[] = [];
  if (start.ended) {
    const change = start.ended.reference;
    holds.push({ kind: 'repeat', message: t('Loop X already made {{change}} for this issue.', { change }) });
  }
  if (item.confidential && quotesAny(diff, [issue.title, issue.body, ...comments.map(({ body }) => body)])) {
    holds.push({ kind: 'confidential', message: t('The diff repeats words from a confidential issue.') });
  }
  return holds;
}

/** A lesson is shown with later, public issues, so a confidential one leaves none, nor one with linked pages. */
function lessons(bench: Bench, { lesson }: FixerAnswer): ItemReport['lessons'] {
  if (bench.item.confidential || bench.dossier.pages.length > 0 || !lesson.trim()) return [];
  return [{ scope: lessonScope(bench), text: clip(lesson.replace(/\s+/g, ' '), 400) }];
}

function comment(bench: Bench, body: string, announces?: EffectOf<'issue.comment'>['announces']): Proposal {
  const { project, issue } = bench.issue;
  return propose(bench.project, 'comment', {
    kind: 'issue.comment',
    project,
    issue,
    body,
    internal: bench.internal,
    ...(announces && { announces }),
  });
}

function needsHuman(bench: Bench): Proposal {
  const { project, issue } = bench.issue;
  return propose(bench.project, 'label', { kind: 'issue.label', project, issue, label: 'loop:needs-human' });
}

function propose({ account }: { account: string }, role: string, effect: Effect): Proposal {
  return { role, account, effect };
}
