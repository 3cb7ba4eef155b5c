import type { z } from 'zod';
import type { AgentName } from '../../../core/agents.ts';
import { MINUTE } from '../../../core/basics.ts';
import { hasPassed, type Evidence, type Hold } from '../../../core/evidence.ts';
import { languageName, phrase, t } from '../../../core/i18n/index.ts';
import { stripControls } from '../../../core/text/plain.ts';
import { findSecrets, redact } from '../../../core/text/secrets.ts';
import type { Desk } from '../../runtime/loop.ts';
import { projectGuide } from '../../runtime/project-guide.ts';
import type { Target } from '../../runtime/projects.ts';
import type { PromptPart } from '../../runtime/prompt.ts';
import type { Workspace } from '../../workspace/types.ts';
import { fixerSchema, ReviewerAnswer, type FixerAnswer } from './answers.ts';
import type { Start } from './branch.ts';
import type { Case } from './case.ts';
import type { Dossier } from './dossier.ts';
import fixerInstructions from './instructions.md?raw';
import reviewerInstructions from './reviewer.md?raw';

const REVIEW_TIME = 10 * MINUTE;

/** For work that is no issue: what each agent is told of it, and the shape of the fixer's answer. */
export interface Brief {
  readonly fixer: string;
  readonly reviewer: string;
  schema(canFix: boolean): z.ZodType<FixerAnswer>;
}

/** A case with its workspace ready. */
export interface Bench extends Case {
  readonly desk: Desk;
  readonly dossier: Dossier;
  readonly target: Target;
  readonly start: Start;
  readonly brief?: Brief;
  readonly workspace: Workspace;
  readonly baseWasGreen: boolean;
  /** The command that failed on the base. */
  readonly redCommand: string | undefined;
}

/** A fix that failed verification. Without evidence, the agent changed nothing. */
export interface Setback {
  readonly answer: FixerAnswer;
  readonly evidence?: Evidence;
  /** A file in which a merge's conflict markers are left. */
  readonly unresolved?: string | undefined;
  readonly holds: readonly Hold[];
}

export async function askFixer(bench: Bench, setback: Setback | undefined): Promise<FixerAnswer> {
  const { desk, dossier, project, workspace, settings } = bench;
  desk.record({ type: 'note', text: t('The agent is working on the issue.') });
  const summaryLanguage = `Write the summary in ${languageName()}, which the owner reads.`;
  const sections = [
    fixerInstructions,
    summaryLanguage,
    situation(bench, setback),
    await projectGuide(bench.turn.agent, bench.target),
  ];
  const answer = await desk.ask({
    purpose: t('Work on the issue'),
    access: { mode: 'full', confinement: workspace.confinement, mcpServers: project.settings.mcpServers },
    instructions: sections.filter(Boolean).join('\n\n'),
    parts: [...dossier.thread, ...dossier.memory, ...(setback ? feedback(setback) : [])],
    images: dossier.images,
    answer: (bench.brief?.schema ?? fixerSchema)(project.settings.test !== ''),
    timeoutMs: settings.agentMinutes * MINUTE,
  });
  return withoutSecrets(answer, workspace.secrets);
}

/** The agent can read the files that were copied in, and the effects door does not know their secrets. */
function withoutSecrets(answer: FixerAnswer, secrets: readonly string[]): FixerAnswer {
  const mask = (said: string): string => {
    const text = stripControls(said);
    return findSecrets(text, secrets).includes('stored secret') ? redact(text, secrets) : said;
  };
  const masked = { ...answer };
  if (answer.replies) masked.replies = answer.replies.map((one) => ({ ...one, reply: mask(one.reply) }));
  for (const name of ['summary', 'title', 'cause', 'change', 'reply', 'lesson'] as const)
    masked[name] = mask(answer[name]);
  return masked;
}

/** Sealed, so it can change nothing, and given none of the fixer's words, so it cannot be talked round. */
export async function askReviewer(
  bench: Bench,
  evidence: Evidence,
): Promise<ReviewerAnswer & { agent: AgentName }> {
  const { desk, dossier, settings, turn, start } = bench;
  const agent = settings.reviewer === 'same' ? turn.agent : settings.reviewer;
  const results = evidence.checks.map(({ command, status }) => `${command}: ${status}`);
  const followUp = start.open
    ? 'The diff adds to an earlier change for this issue, in answer to the latest comments.'
    : '';
  desk.record({ type: 'note', text: t('A second agent is reviewing the change.') });
  const answer = await desk.ask({
    purpose: t('Review the change'),
    agent,
    access: { mode: 'sealed' },
    instructions: [reviewerInstructions, bench.brief?.reviewer ?? followUp].filter(Boolean).join('\n'),
    parts: [
      ...dossier.thread,
      diffPart(phrase('diff'), evidence),
      {
        what: phrase('checks'),
        text: [...results, `changed tests without the fix: ${evidence.withoutFix}`].join('\n'),
      },
    ],
    images: dossier.images,
    answer: ReviewerAnswer,
    timeoutMs: REVIEW_TIME,
  });
  return { ...answer, agent };
}

function situation({ project, start, baseWasGreen, brief }: Bench, setback: Setback | undefined): string {
  const { lint, test } = project.settings;
  const facts = [
    !test && 'This project has no test command, so you cannot fix anything. Answer, ask or escalate.',
    test && lint && `The lint command is: ${lint}`,
    test && `The test command is: ${test}`,
    !baseWasGreen && 'The checks fail already, before any change of yours.',
    brief?.fixer ??
      (start.open &&
        'The checkout holds your earlier change for this issue, which is still open. Build on it.'),
    start.ended && `An earlier change for this issue was ${start.ended.state}.`,
    setback &&
      'Your first attempt failed verification, as the data shows. This is your last. Check `git status` first.',
  ];
  return ['## This time', '', ...facts.filter(Boolean).map((fact) => `- ${fact}`)].join('\n');
}

function feedback({ evidence }: Setback): PromptPart[] {
  if (!evidence) return [{ what: phrase('why the first attempt failed'), text: 'No file was changed.' }];
  const failed = evidence.checks.find((check) => !hasPassed(check));
  const why = failed
    ? `${failed.command}: ${failed.status}\n${failed.output}`
    : `Reviewer: ${evidence.review?.reason}`;
  return [
    diffPart(phrase('diff of the first attempt'), evidence),
    { what: phrase('why the first attempt failed'), text: why },
  ];
}

function diffPart(what: string, { diff, diffIsCut }: Evidence): PromptPart {
  return { what: diffIsCut ? `${what}, cut short` : what, text: diff };
}
