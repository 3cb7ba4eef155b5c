import { z } from 'zod';
import { agentsWith, AGENTS } from '../../../core/agents.ts';
import { describeFields, field, Lines, ShortText } from '../../../core/fields.ts';
import { phrase } from '../../../core/i18n/index.ts';
import type { LoopManifest } from '../../../core/manifests.ts';
import { ProjectSettings } from '../../../core/project-settings.ts';

export const IssuesSettings = z.strictObject({
  projects: field(z.array(ProjectSettings).max(100).default([]), {
    kind: 'list',
    label: phrase('Projects'),
    fields: describeFields(ProjectSettings),
  }),
  onlyLabel: field(ShortText.default(''), {
    kind: 'text',
    label: phrase('Only issues with this label'),
    help: phrase('Leave it empty to take every issue that is assigned to you.'),
  }),
  excludeLabels: field(Lines.default(['loop:skip']), {
    kind: 'lines',
    label: phrase('Skip issues with these labels'),
  }),
  maxIssues: field(z.int().min(1).max(100).default(10), {
    kind: 'number',
    label: phrase('Issues in one run'),
    help: phrase('The rest wait for the next run.'),
  }),
  secondAttempt: field(z.boolean().default(false), {
    kind: 'switch',
    label: phrase('Allow a second attempt'),
    help: phrase('When a fix fails verification, the agent tries once more with the failure in hand.'),
  }),
  followUp: field(z.boolean().default(true), {
    kind: 'switch',
    label: phrase('Follow up on its merge requests'),
    help: phrase(
      'It answers comments from people with write access, and tells you of a red pipeline or a conflict.',
    ),
  }),
  followUpMinutes: field(z.int().min(0).max(1440).default(15), {
    kind: 'number',
    label: phrase('Minutes between looks at them'),
    help: phrase('A look calls no model. With 0, it looks only when the loop runs.'),
    advanced: true,
  }),
  reviewer: field(z.enum(['same', ...agentsWith('sealed')]).default('same'), {
    kind: 'choice',
    label: phrase('Reviewer'),
    help: phrase('A second agent reads each change with no tools and none of the first one’s context.'),
    choices: [
      { value: 'same', label: phrase('The same CLI') },
      ...agentsWith('sealed').map((name) => ({ value: name, label: AGENTS[name].title })),
    ],
    advanced: true,
  }),
  agentMinutes: field(z.number().positive().max(240).default(30), {
    kind: 'number',
    label: phrase('Minutes the agent gets for one issue'),
    advanced: true,
  }),
});
export type IssuesSettings = z.infer<typeof IssuesSettings>;

export const issues: LoopManifest<typeof IssuesSettings> = {
  kind: 'issues',
  name: phrase('Assigned issues'),
  summary: phrase('Takes the issues assigned to you and fixes, answers or asks about each one.'),
  needs: ['issues', 'code'],
  accepts: ['pages'],
  mode: 'full',
  effects: ['issue.comment', 'issue.label', 'branch.push', 'change.open', 'change.reply'],
  hints: { prefix: 'checkpoint/', kept: 100 },
  defaultSchedule: '0 10 * * 1-5',
  settings: IssuesSettings,
};
