import type { AgentName } from '../../core/agents.ts';
import { MINUTE } from '../../core/basics.ts';
import type { Evidence } from '../../core/evidence.ts';
import { OBJECTIVE } from '../../core/goals/goal.ts';
import { Notes } from '../../core/goals/proposals.ts';
import { languageName, phrase, t } from '../../core/i18n/index.ts';
import { redact } from '../../core/text/secrets.ts';
import { projectGuide } from '../runtime/project-guide.ts';
import { AgentAnswer, ReviewerAnswer } from './answers.ts';
import type { Bench } from './bench.ts';
import instructions from './instructions.md?raw';
import reviewerInstructions from './reviewer.md?raw';

const REVIEW_TIME = 10 * MINUTE;

export async function askAgent({ site, desk, workspace, assignment }: Bench): Promise<Notes> {
  const { settings, repository, origin } = site;
  const language = `Write summaries, titles and questions in ${languageName()}, which the owner reads.`;
  const guide = await projectGuide(settings.agent, { repository, commit: origin.base });
  const notes = await desk.ask({
    purpose: assignment.step === 'plan' ? t('Plan the goal') : t('Work on a todo'),
    access: { mode: 'full', confinement: workspace.confinement, mcpServers: settings.mcpServers },
    instructions: [instructions, language, guide].filter(Boolean).join('\n\n'),
    parts: [{ what: phrase('packet'), text: assignment.packet }],
    answer: AgentAnswer,
    timeoutMs: settings.turnMinutes * MINUTE,
  });
  // The agent can read the files that were copied in, and main does not know their secrets.
  const mask = (_key: string, value: unknown): unknown =>
    typeof value === 'string' ? redact(value, workspace.secrets) : value;
  return Notes.parse(JSON.parse(JSON.stringify(notes, mask)));
}

/** Sealed, so it can change nothing, and given nothing that the turn said about its own work. */
export async function askReviewer(
  { site, desk, assignment: { todo } }: Bench,
  agent: AgentName,
  { diff, diffIsCut, checks }: Evidence,
): Promise<NonNullable<Evidence['review']>> {
  const task = todo.id === OBJECTIVE ? 'The whole objective.' : `${todo.title}\n${todo.detail}`;
  desk.record({ type: 'note', text: t('A second agent is reviewing the change.') });
  const answer = await desk.ask({
    purpose: t('Review the change'),
    agent,
    access: { mode: 'sealed' },
    instructions: `${reviewerInstructions}\nWrite the reason in ${languageName()}.`,
    parts: [
      { what: phrase('objective'), text: [site.settings.objective, ...site.directions].join('\n\n') },
      { what: phrase('task'), text: task },
      { what: phrase('diff'), text: diffIsCut ? `${diff}\n[The diff was cut here.]` : diff },
      {
        what: phrase('checks'),
        text: checks.map(({ command, status }) => `${command}: ${status}`).join('\n'),
      },
    ],
    answer: ReviewerAnswer,
    timeoutMs: REVIEW_TIME,
  });
  return { ...answer, agent };
}
