import { z } from 'zod';
import { AGENTS, agentsWith, type AgentName } from '../agents.ts';
import { AccountIds, field, ShortText } from '../fields.ts';
import { phrase, t } from '../i18n/index.ts';
import { ProjectSettings } from '../project-settings.ts';

/** Short enough that the name of its runs, `goal-ID`, is still an id. */
export const GoalId = z.string().regex(/^[a-z0-9][a-z0-9_-]{0,42}$/i, {
  error: () => t('Use up to 43 letters, digits, dashes or underscores, starting with a letter or digit.'),
});

export const Command = z
  .string()
  .trim()
  .max(4000, { abort: true })
  .refine((text) => !text.includes('\0'));

/** A file, a folder or a glob, from the top of the project. */
export const PathPattern = ShortText.min(1)
  .transform((text) => text.replace(/^(?:\.\/)+(?=.)|(?<=.)\/+$/g, ''))
  .refine((text) => !/^[/~!]|(?:^|\/)\.\.(?:\/|$)|\p{Cc}/u.test(text), {
    error: () => t('Give a path inside the project, such as src or docs/*.md.'),
  });

const choicesOf = (names: readonly AgentName[]) =>
  names.map((name) => ({ value: name, label: AGENTS[name].title }));

/** What a goal shares with a loop's project. */
const Workplace = ProjectSettings.pick({
  setup: true,
  target: true,
  checkMinutes: true,
  variables: true,
  copyFiles: true,
  hosts: true,
  services: true,
  localServers: true,
  registries: true,
  mcpServers: true,
  protectedPaths: true,
  author: true,
  signCommits: true,
});

/** All of it is the owner's word. Nothing that an agent, a runner or a client says can change it. */
export const GoalSettings = z.strictObject({
  objective: field(z.string().trim().min(1).max(20_000), {
    kind: 'long-text',
    label: phrase('Objective'),
    example: 'Move the billing module from callbacks to promises',
  }),
  repo: field(z.string().trim().max(2000).default(''), {
    kind: 'folder',
    label: phrase('Repository or folder'),
    help: phrase('Loop X works on a copy, and never changes your files.'),
    example: '~/code/app',
  }),
  checks: field(z.array(Command.min(1)).min(1).max(20), {
    kind: 'lines',
    label: phrase('Acceptance checks'),
    help: phrase('One command a line. The goal is done when all of them pass.'),
    example: 'npm test',
  }),
  scope: field(z.array(PathPattern).max(100).default([]), {
    kind: 'lines',
    label: phrase('Paths that it may change'),
    help: phrase('Leave it empty for the whole project. The checks’ own files are always kept.'),
    example: 'src/billing',
  }),
  maxTurns: field(z.int().min(1).max(2000).default(20), { kind: 'number', label: phrase('Turns in all') }),
  maxTokens: field(z.int().positive().optional(), { kind: 'number', label: phrase('Tokens in all') }),
  hoursADay: field(z.number().positive().max(24).optional(), {
    kind: 'number',
    label: phrase('Hours a day'),
  }),
  agent: field(z.enum(agentsWith('full')).default('claude'), {
    kind: 'choice',
    label: phrase('Agent'),
    choices: choicesOf(agentsWith('full')),
  }),
  model: field(ShortText.default(''), { kind: 'text', label: phrase('Model'), advanced: true }),
  runner: field(Command.default(''), {
    kind: 'command',
    label: phrase('A command to run in place of the agent'),
    help: phrase('It runs in the sandbox, with each turn’s packet on standard input.'),
    advanced: true,
  }),
  native: field(z.boolean().default(false), {
    kind: 'switch',
    label: phrase('Leave the turns to my own tools'),
    help: phrase('They claim todos through loopx, and Loop X only verifies.'),
    advanced: true,
  }),
  reviewer: field(z.enum(['auto', 'none', ...agentsWith('sealed')]).default('auto'), {
    kind: 'choice',
    label: phrase('Reviewer'),
    choices: [
      { value: 'auto', label: phrase('The same CLI, if Loop X runs the agent') },
      { value: 'none', label: phrase('No reviewer') },
      ...choicesOf(agentsWith('sealed')),
    ],
    advanced: true,
  }),
  account: field(ShortText.default(''), {
    kind: 'text',
    label: phrase('Code host account'),
    help: phrase('With a project, in place of a folder. The goal then ends as a merge request.'),
    advanced: true,
  }),
  project: field(ShortText.default(''), {
    kind: 'text',
    label: phrase('Project'),
    example: 'group/app',
    advanced: true,
  }),
  writes: field(z.enum(['act', 'ask']).default('act'), {
    kind: 'choice',
    label: phrase('When it is verified'),
    choices: [
      { value: 'act', label: phrase('Push the branch') },
      { value: 'ask', label: phrase('Ask me before pushing') },
    ],
    advanced: true,
  }),
  notify: field(AccountIds.default([]), {
    kind: 'accounts',
    capability: 'notify',
    label: phrase('Channels for its questions and its result'),
    advanced: true,
  }),
  parallel: field(z.int().min(1).max(8).default(1), {
    kind: 'number',
    label: phrase('Todos side by side'),
    advanced: true,
  }),
  turnMinutes: field(z.number().positive().max(480).default(30), {
    kind: 'number',
    label: phrase('Minutes for one turn'),
    advanced: true,
  }),
  restMinutes: field(z.number().min(0).max(10_080).default(1), {
    kind: 'number',
    label: phrase('Minutes between turns'),
    advanced: true,
  }),
  ...Workplace.shape,
});
export type GoalSettings = z.infer<typeof GoalSettings>;

export const Way = z.enum(['wrapped', 'runner', 'native']);
export type Way = z.infer<typeof Way>;

export function wayOf({ runner, native }: GoalSettings): Way {
  if (runner) return 'runner';
  return native ? 'native' : 'wrapped';
}

export function reviewerOf(settings: GoalSettings): AgentName | undefined {
  const { reviewer, agent } = settings;
  if (reviewer === 'auto') return wayOf(settings) === 'wrapped' ? agent : undefined;
  return reviewer === 'none' ? undefined : reviewer;
}

/** For a workspace. It has no lint or test command, because each step names its own checks. */
export function workplaceOf(settings: GoalSettings, grantedHosts: readonly string[] = []): ProjectSettings {
  const own = ProjectSettings.parse(z.object(Workplace.shape).parse(settings));
  return {
    ...own,
    project: settings.project,
    hosts: [...own.hosts, ...grantedHosts],
    maxDiffLines: Infinity,
  };
}
