import type { Change } from '../../../core/capabilities/code.ts';
import { hasPassed, type CheckResult, type Evidence } from '../../../core/evidence.ts';
import { inertCommitMessage, inertLine, inertMarkdown } from '../../../core/text/inert.ts';
import { clip } from '../../../core/text/plain.ts';
import { redact } from '../../../core/text/secrets.ts';
import { changeLink } from '../../runtime/issue-changes.ts';
import type { Setback } from './agents.ts';
import type { FixerAnswer } from './answers.ts';
import type { Case } from './case.ts';
import { wordingFor, type Wording } from './wording.ts';

const PROSE_LIMIT = 12_000;
const OUTPUT_LINES = 40;
const OUTPUT_LIMIT = 4000;

type Subject = Pick<Case, 'item' | 'project'>;

export function replyText(answer: FixerAnswer): string {
  return signed(wordingFor(answer.language), [prose(answer.reply)]);
}

/** A reply in a review thread, with the commit that goes with it. */
export function committedText(answer: FixerAnswer, evidence: Evidence): string {
  const words = wordingFor(answer.language);
  return signed(words, [prose(answer.reply), evidenceLines(evidence, words, true)]);
}

export function unverifiedText({ language }: FixerAnswer): string {
  const words = wordingFor(language);
  return signed(words, [words.needsPerson]);
}

export function escalationText({ answer, evidence }: Setback): string {
  const words = wordingFor(answer.language);
  const failed = evidence?.checks.find((check) => !hasPassed(check));
  let failure = words.nothingChanged;
  if (failed) failure = `${checkLine(failed, words)}\n\n${fenced(tail(failed.output))}`;
  else if (evidence?.review) failure = `${words.reviewerDisagreed} ${prose(evidence.review.reason)}`;
  return signed(words, [
    words.needsPerson,
    section(words.tried, prose(answer.change || answer.title)),
    section(words.failed, failure),
  ]);
}

/** For an issue that is kept elsewhere, it cites that issue and has no word that would close one. */
export function changeText(
  subject: Subject,
  answer: FixerAnswer,
  evidence: Evidence,
): { title: string; body: string } {
  const { title, body } = describeChange(subject, answer, evidence);
  if (!subject.project.isPaired) return { title, body };
  const { reference, url, confidential } = subject.item;
  // An address can spell out the issue's title.
  const citation = url && !confidential ? `[${reference}](${url})` : reference;
  return { title: `${reference}: ${title}`, body: `${citation}\n\n${body}` };
}

/** What an issue that is kept elsewhere is told of its new change, below that change's link. */
export function ticketText(answer: FixerAnswer, evidence: Evidence): string {
  const words = wordingFor(answer.language);
  return signed(words, progress(words, answer, evidence));
}

/** A merge request is public to the project, so for a confidential issue no model's word is in it. */
function describeChange(
  { item }: Subject,
  answer: FixerAnswer,
  evidence: Evidence,
): { title: string; body: string } {
  const words = wordingFor(answer.language);
  const proof = section(words.evidence, evidenceLines(evidence, words, item.confidential));
  if (item.confidential)
    return { title: words.confidentialTitle, body: signed(words, [words.confidential, proof]) };
  const story = [section(words.cause, prose(answer.cause)), section(words.change, prose(answer.change))];
  return { title: titleOf(answer), body: signed(words, [...story, proof]) };
}

export function followUpText(
  change: Change,
  answer: FixerAnswer,
  evidence: Evidence,
  isElsewhere: boolean,
): string {
  const words = wordingFor(answer.language);
  const name = isElsewhere ? changeLink(change) : change.reference;
  return signed(words, [`${words.updated} ${name}`, ...progress(words, answer, evidence)]);
}

function progress(words: Wording, answer: FixerAnswer, evidence: Evidence): string[] {
  return [
    section(words.change, prose(answer.change)),
    section(words.evidence, evidenceLines(evidence, words, false)),
  ];
}

/** A commit's message never passes the effects door, so it is made harmless here. */
export function commitMessage({ item, project }: Subject, answer: FixerAnswer): string {
  const title = item.confidential ? wordingFor(answer.language).confidentialTitle : clip(answer.title, 120);
  const summary = item.confidential ? '' : clip(`${answer.cause}\n\n${answer.change}`, PROSE_LIMIT);
  const values: Record<string, string> = {
    title: title.replace(/\s+/g, ' '),
    summary,
    issue: item.reference,
  };
  const message = project.settings.commitTemplate.replace(
    /\{(title|summary|issue)\}/g,
    (_, name: string) => values[name] ?? '',
  );
  return inertCommitMessage(redact(message))
    .replace(/\n{3,}/g, '\n\n')
    .trim();
}

function titleOf({ title }: FixerAnswer): string {
  return inertLine(clip(title, 120));
}

function evidenceLines(evidence: Evidence, words: Wording, confidential: boolean): string {
  const { checks, baseWasGreen, withoutFix, review, commit } = evidence;
  const reason = review && !confidential ? ` ${inertLine(clip(review.reason, 600))}` : '';
  const lines = [
    ...checks.filter(({ name }) => name !== 'setup').map((check) => checkLine(check, words)),
    baseWasGreen ? words.baseGreen : words.baseRed,
    withoutFix !== 'not-run' && words[withoutFix],
    review?.agrees && `${words.reviewerAgreed}${reason}`,
  ];
  return [`${words.checkedAt} ${commit}`, '', ...lines.filter(Boolean).map((line) => `- ${line}`)].join('\n');
}

function checkLine({ command, status }: CheckResult, words: Wording): string {
  const ticks = longerThanAnyRun(command, 1);
  const padding = command.includes('`') ? ' ' : '';
  return `${ticks}${padding}${command.replace(/\s+/g, ' ')}${padding}${ticks}: ${words.status[status]}`;
}

/** Made inert piece by piece, so that an open fence in one cannot swallow the evidence or the signature. */
function prose(text: string): string {
  return inertMarkdown(clip(text.trim(), PROSE_LIMIT));
}

function section(heading: string, body: string): string {
  return body && `### ${heading}\n\n${body}`;
}

function signed(words: Wording, blocks: readonly string[]): string {
  return [...blocks.filter(Boolean), '---', `_${words.signature}_`].join('\n\n');
}

function tail(output: string): string {
  return output.trimEnd().split('\n').slice(-OUTPUT_LINES).join('\n').slice(-OUTPUT_LIMIT);
}

function fenced(text: string): string {
  const fence = longerThanAnyRun(text, 3);
  return `${fence}\n${text}\n${fence}`;
}

function longerThanAnyRun(text: string, atLeast: number): string {
  const runs = text.match(/`+/g) ?? [];
  return '`'.repeat(Math.max(atLeast, ...runs.map((run) => run.length + 1)));
}
