import type { GoalEntry, GoalView, TodoView } from '../../core/api/goals.ts';
import { loopIdOf, OBJECTIVE, type Goal } from '../../core/goals/goal.ts';
import { t } from '../../core/i18n/index.ts';
import type { Context } from '../context.ts';
import { asText, saveProgress, timeText } from '../runs/progress.ts';
import { goalView } from './views.ts';

const MOST_SHOWN = 30;

export function writeGoalProgress(context: Context, goal: Goal): void {
  saveProgress(context, loopIdOf(goal.id), () =>
    progressText(goalView(context, goal, MOST_SHOWN), context.clock.timeZone()),
  );
}

export function progressText(goal: GoalView, timeZone: string): string {
  const { turns, tokens } = goal.budget;
  const section = (heading: string, lines: readonly string[]): string[] =>
    lines.length > 0 ? [`## ${heading}`, lines.map((line) => `- ${line}`).join('\n')] : [];
  const latest = <Entry>(entries: readonly Entry[]): Entry[] => entries.slice(-MOST_SHOWN).toReversed();
  const blocks = [
    `# ${asText(goal.title)}`,
    t('Loop X rewrites this file whenever the goal changes, so edits to it are lost.'),
    `**${asText(goal.reason)}**`,
    t('Turns: {{used}} of {{most}}. Tokens: {{tokens}}. Branch: {{branch}}', {
      ...turns,
      tokens: tokens.used,
      branch: goal.branch,
    }),
    ...section(
      t('Waiting for you'),
      goal.gates
        .filter(({ state }) => state === 'open')
        .map(({ id, question }) => `${id}: ${asText(question)}`),
    ),
    ...section(t('Objective'), [goal.settings.objective, ...goal.directions].map(asText)),
    ...section(t('Acceptance checks'), goal.settings.checks.map(asText)),
    ...section(t('Todos'), goal.todos.filter(({ state }) => state !== 'dropped').map(todoLine)),
    ...section(
      t('Dead ends'),
      latest(goal.deadEnds).map(({ approach, why }) => `${asText(approach)}\n  ${asText(why)}`),
    ),
    ...section(
      t('Timeline'),
      latest(goal.timeline).map(
        (entry) => `${timeText(entry.at, timeZone)} ${asText(entryLine(goal, entry))}`,
      ),
    ),
  ];
  return `${blocks.join('\n\n')}\n`;
}

/** A result does not say which todo it is about. */
function entryLine({ todos }: GoalView, { kind, step, todo, text }: GoalEntry): string {
  const about = kind === 'result' && step !== 'plan' && todo !== OBJECTIVE ? todo : undefined;
  const title = todos.find(({ id }) => id === about)?.title;
  return title ? `${title}: ${text}` : text;
}

function todoLine({ title, proof, reason }: TodoView): string {
  if (proof) return `[x] ${asText(title)} (${proof.commit.slice(0, 8)})`;
  return `[ ] ${asText(title)}${reason ? `\n  ${asText(reason)}` : ''}`;
}
