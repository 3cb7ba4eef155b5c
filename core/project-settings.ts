import { z } from 'zod';
import { AccountIds, field, Lines, LongText, ShortText, Variables } from './fields.ts';
import { phrase, t } from './i18n/index.ts';
import { mostEntries } from './limits.ts';

const Command = LongText.default('');

export const Host = ShortText.toLowerCase().regex(/^(?:\*\.)?[a-z0-9-]+(?:\.[a-z0-9-]+)*(?::\d{1,5})?$/, {
  error: () => t('Enter a host name such as example.com or *.example.com, with no https:// and no path.'),
});

const LocalService = ShortText.regex(/^(?:(?:localhost|127\.0\.0\.1):)?[1-9]\d{0,4}$/, {
  error: () => t('Enter a port on this computer, such as localhost:5432.'),
});

const Author = ShortText.regex(/^$|^[^<>\n]+ <[^<>\s]+@[^<>\s]+>$/, {
  error: () => t('Write the author as Name <address@example.com>.'),
});

const McpServers = z
  .record(
    z
      .string()
      .max(200, { abort: true })
      .regex(/^[\w-]+$/),
    z.url({ protocol: /^https?$/ }).max(2000),
  )
  .check(mostEntries(100));

/** Which of a loop's accounts holds a project. */
export const ProjectAccount = field(ShortText.default(''), {
  kind: 'text',
  label: phrase('Account'),
  help: phrase('Needed only when the loop uses several accounts.'),
  advanced: true,
});

/** How Loop X works in one repository. All of it is the owner's word; no agent can change it. */
export const ProjectSettings = z.strictObject({
  project: field(ShortText.default(''), {
    kind: 'project',
    capability: 'issues',
    accountKey: 'account',
    label: phrase('Project'),
    example: 'group/app',
  }),
  repository: field(ShortText.default(''), {
    kind: 'project',
    capability: 'code',
    accountKey: 'repositoryAccount',
    label: phrase('Repository'),
    help: phrase('Where the code is, when that is not where the issues are.'),
    example: 'group/app',
  }),
  account: ProjectAccount,
  repositoryAccount: field(ShortText.default(''), {
    kind: 'text',
    label: phrase('The repository’s account'),
    help: phrase('Needed only when the loop uses several code hosts.'),
    advanced: true,
  }),
  label: field(ShortText.default(''), {
    kind: 'text',
    label: phrase('Label for this repository'),
    help: phrase(
      'Only issues with it are worked here. It lets one tracker’s project serve several repositories.',
    ),
    advanced: true,
  }),
  sharePages: field(z.boolean().default(false), {
    kind: 'switch',
    label: phrase('Everyone here may read the linked pages'),
    help: phrase(
      'Otherwise work that drew on a linked page waits for you. Work that quotes one always does.',
    ),
    advanced: true,
  }),
  setup: field(Command, { kind: 'command', label: phrase('Set-up command'), example: 'npm ci' }),
  lint: field(Command, { kind: 'command', label: phrase('Lint command'), example: 'npm run lint' }),
  test: field(Command, {
    kind: 'command',
    label: phrase('Test command'),
    help: phrase('Without one, Loop X answers and asks but changes no code.'),
    example: 'npm test',
  }),
  target: field(ShortText.default(''), {
    kind: 'text',
    label: phrase('Target branch'),
    help: phrase('Leave it empty for the project’s default branch.'),
    advanced: true,
  }),
  checkMinutes: field(z.number().positive().max(240).default(15), {
    kind: 'number',
    label: phrase('Minutes allowed for each command'),
    advanced: true,
  }),
  variables: field(Variables.default({}), {
    kind: 'variables',
    label: phrase('Variables'),
    help: phrase('The agent and every command see these, so put no secret here.'),
    example: 'DATABASE_URL=postgres://localhost:5432/test',
    advanced: true,
  }),
  checkout: field(ShortText.default(''), {
    kind: 'folder',
    label: phrase('Your own checkout'),
    help: phrase('Where the files below are copied from. Loop X never changes it.'),
    advanced: true,
  }),
  copyFiles: field(Lines.default([]), {
    kind: 'lines',
    label: phrase('Untracked files to copy in'),
    help: phrase('The agent can read them. They are never committed.'),
    example: '.env.test',
    advanced: true,
  }),
  hosts: field(z.array(Host).max(100).default([]), {
    kind: 'lines',
    label: phrase('Hosts that commands may reach'),
    help: phrase('Set-up can also reach the public package registries.'),
    example: 'api.example.com',
    advanced: true,
  }),
  services: field(z.array(LocalService).max(20).default([]), {
    kind: 'lines',
    label: phrase('Local services that commands may reach'),
    example: 'localhost:5432',
    advanced: true,
  }),
  localServers: field(z.boolean().default(false), {
    kind: 'switch',
    label: phrase('Let commands start local servers'),
    help: phrase('Some tests need this. On a Mac it also lets commands reach every other local service.'),
    advanced: true,
  }),
  registries: field(AccountIds.default([]), {
    kind: 'accounts',
    capability: 'registry',
    label: phrase('Private registries'),
    help: phrase('Their tokens reach the set-up command only.'),
    advanced: true,
  }),
  mcpServers: field(McpServers.default({}), {
    kind: 'variables',
    label: phrase('MCP servers for the agent'),
    help: phrase('A name and an address each. Their tools act outside the sandbox.'),
    example: 'docs=https://example.com/mcp',
    advanced: true,
  }),
  protectedPaths: field(Lines.default([]), {
    kind: 'lines',
    label: phrase('More protected paths'),
    help: phrase('A change to one waits for you. CI files, hooks and test settings always do.'),
    example: 'db/migrations/**',
    advanced: true,
  }),
  maxDiffLines: field(z.int().positive().max(100_000).default(800), {
    kind: 'number',
    label: phrase('Changed lines before a fix waits for you'),
    advanced: true,
  }),
  author: field(Author.default(''), {
    kind: 'text',
    label: phrase('Commit author'),
    help: phrase('Leave it empty to commit as the signed-in account.'),
    example: 'Name <address@example.com>',
    advanced: true,
  }),
  commitTemplate: field(LongText.min(1).default('{title}\n\n{summary}\n\nWritten by Loop X for {issue}.'), {
    kind: 'long-text',
    label: phrase('Commit message'),
    help: phrase('{title}, {summary} and {issue} are filled in.'),
    advanced: true,
  }),
  signCommits: field(z.boolean().default(false), {
    kind: 'switch',
    label: phrase('Sign commits'),
    help: phrase('Uses the key in your global git settings. It must work without a prompt.'),
    advanced: true,
  }),
});
export type ProjectSettings = z.infer<typeof ProjectSettings>;

export const SuggestedCommands = z.object({ setup: z.string(), lint: z.string(), test: z.string() });
export type SuggestedCommands = z.infer<typeof SuggestedCommands>;

/** A worktree on disk, and why it is still there. */
export const WorktreeInfo = z.object({
  path: z.string(),
  account: z.string(),
  project: z.string(),
  branch: z.string(),
  bytes: z.number(),
  state: z.enum(['open', 'unpushed', 'dirty', 'finished']),
});
export type WorktreeInfo = z.infer<typeof WorktreeInfo>;
