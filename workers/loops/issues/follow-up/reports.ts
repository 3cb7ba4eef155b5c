import type { Precondition, Proposal } from '../../../../core/effects.ts';
import type { Evidence, Hold } from '../../../../core/evidence.ts';
import { t } from '../../../../core/i18n/index.ts';
import type { ItemReport } from '../../../../core/runs.ts';
import { clip } from '../../../../core/text/plain.ts';
import type { FixerAnswer } from '../answers.ts';
import { quotesAny } from '../quotes.ts';
import { whatFailed, type Reports } from '../reports.ts';
import { committedText, replyText, unverifiedText } from '../texts.ts';
import type { Chore } from './chores.ts';

// Every target below comes from the chore. The model's answer supplies words and nothing else.

const LONGEST_SUMMARY = 300;

type Round = Extract<Chore, { does: 'round' }>;

export function roundReports(round: Round, head: string): Reports {
  const { change, request, threads } = round;
  const precondition = unchanged(round, head);
  const replies = (answer: FixerAnswer, text: (own: FixerAnswer) => string): Proposal[] =>
    threads.map(({ id }, at) => {
      const reply =
        answer.replies?.find(({ thread, reply: words }) => thread === at + 1 && words.trim())?.reply ?? '';
      return {
        role: `reply/${id}`,
        account: change.account,
        effect: {
          kind: 'change.reply',
          project: change.project,
          change: request.change,
          thread: id,
          body: text({ ...answer, reply }),
        },
      };
    });
  return {
    reply: (_, answer) => ({
      outcome: answer.outcome,
      summary: clip(answer.summary, LONGEST_SUMMARY),
      proposals: replies(answer, replyText),
      precondition,
      holds: secrecyHolds(round),
    }),
    fix: (_, answer, evidence, holds) => ({
      outcome: 'fixed',
      summary: clip(answer.summary, LONGEST_SUMMARY),
      proposals: [push(round, evidence), ...replies(answer, (own) => committedText(own, evidence))],
      precondition,
      evidence,
      holds: [...holds, ...secrecyHolds(round, evidence)],
    }),
    // The agent's replies speak of a change that is not there, so none of them goes out.
    escalation: (_, setback) => ({
      outcome: 'escalated',
      summary: clip(whatFailed(setback), LONGEST_SUMMARY),
      proposals: replies(setback.answer, unverifiedText),
      precondition,
      evidence: setback.evidence,
    }),
  };
}

/** Nobody on the merge request asked for a repair, so all that is said about it goes to the owner. */
export function repairReports(repair: Chore, head: string): Reports {
  return {
    reply: (_, { reply }): ItemReport => ({ outcome: 'escalated', summary: reply }),
    escalation: (_, setback) => ({
      outcome: 'escalated',
      summary: whatFailed(setback),
      evidence: setback.evidence,
    }),
    fix: (_, answer, evidence, holds) => ({
      outcome: 'fixed',
      summary: clip(answer.summary, LONGEST_SUMMARY),
      proposals: [push(repair, evidence)],
      precondition: unchanged(repair, head),
      evidence,
      holds: [...holds],
    }),
  };
}

function push({ change: { account, project, branch } }: Chore, { commit }: Evidence): Proposal {
  return { role: 'push', account, effect: { kind: 'branch.push', project, branch, commit } };
}

function unchanged({ change: { account, project }, request }: Chore, head: string): Precondition {
  return { kind: 'change-unchanged', account, project, change: request.change, head };
}

/** The agent has not read a confidential issue, but from the code alone it could explain what that is about. */
function secrecyHolds({ change, threads, internal }: Round, evidence?: Evidence): Hold[] {
  if (!internal) {
    const message = t('The replies are public, and the merge request is for a confidential issue.');
    return change.confidential ? [{ kind: 'confidential', message }] : [];
  }
  const notes = threads.flatMap(({ comments }) => comments.map(({ body }) => body));
  return evidence && quotesAny(evidence.diff, notes)
    ? [{ kind: 'confidential', message: t('The diff repeats words from an internal note.') }]
    : [];
}
