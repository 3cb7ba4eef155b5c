import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type Environment, HOUR, MINUTE } from '../../../core/basics.ts';
import type { Cli, Launch, Question } from '../driver.ts';
import type { AgentAccess } from '../task.ts';
import { commandPrelude, sandboxSettings } from './sandbox.ts';

/** The schema travels as the first. The second is inert. */
export const ANSWER_TOOLS = ['StructuredOutput', 'DeferredToolPlaceholder'];
/** It runs at the vendor. WebFetch would read any address from this Mac, so no mode offers it. */
export const SEARCH_TOOL = 'WebSearch';
export const WORK_TOOLS = ['Bash', 'Read', 'Edit', 'Write', 'Glob', 'Grep'];

/** No settings, hooks, MCP servers, commands or transcript, whether the owner's or the repository's. */
export const ALWAYS = [
  ['-p', '--verbose', '--input-format', 'stream-json', '--output-format', 'stream-json'],
  ['--restricted', '--setting-sources', '', '--strict-mcp-config', '--disable-slash-commands'],
  ['--no-session-persistence', '--permission-prompts', 'none'],
].flat();

/** The default, ten, takes three minutes to report a wrong key. */
const RETRIES = '3';

export function retries({ ownerEnv }: Cli): Environment {
  return { CLAUDE_CODE_MAX_RETRIES: ownerEnv.CLAUDE_CODE_MAX_RETRIES ?? RETRIES };
}

type ModeLaunch = Omit<Launch, 'input'>;

export async function prepare(cli: Cli, question: Question, folder: string): Promise<Launch> {
  const { access } = question;
  const instructions = join(folder, 'instructions.md');
  await writeFile(instructions, question.instructions);
  const mode =
    access.mode === 'full' ? await full(cli, access, instructions, folder) : sealed(access, instructions);
  return {
    args: [
      ...ALWAYS,
      ...mode.args,
      ...(cli.model ? [`--model=${cli.model}`] : []),
      `--json-schema=${JSON.stringify(question.schema)}`,
    ],
    env: { ...retries(cli), ...mode.env },
    input: `${JSON.stringify(userMessage(question))}\n`,
  };
}

function sealed({ mode }: AgentAccess, instructions: string): ModeLaunch {
  const tools = mode === 'research' ? [SEARCH_TOOL, '--allowedTools', SEARCH_TOOL] : [''];
  return { args: ['--safe-mode', '--tools', ...tools, '--system-prompt-file', instructions], env: {} };
}

async function full(
  cli: Cli,
  { confinement, mcpServers }: Extract<AgentAccess, { mode: 'full' }>,
  instructions: string,
  folder: string,
): Promise<ModeLaunch> {
  const servers = Object.entries(mcpServers);
  const [settings, mcp, prelude, temporary] = [
    join(folder, 'settings.json'),
    join(folder, 'mcp.json'),
    join(folder, 'prelude.sh'),
    join(folder, 'tmp'),
  ];
  await mkdir(temporary);
  await writeFile(prelude, commandPrelude(cli, confinement));
  await writeFile(
    settings,
    JSON.stringify({ disableAllHooks: true, sandbox: sandboxSettings(cli, confinement) }),
  );
  await writeFile(
    mcp,
    JSON.stringify({
      mcpServers: Object.fromEntries(servers.map(([name, url]) => [name, { type: 'http', url }])),
    }),
  );
  return {
    args: [
      // Safe mode would turn the owner's MCP servers off too.
      servers.length > 0 ? ['--mcp-config', mcp] : ['--safe-mode'],
      ['--settings', settings, '--append-system-prompt-file', instructions],
      ['--tools', WORK_TOOLS.join(), '--permission-mode', 'acceptEdits'],
      ['--allowedTools', ['Bash', ...servers.map(([name]) => `mcp__${name}`)].join()],
    ].flat(),
    env: {
      CLAUDE_ENV_FILE: prelude,
      CLAUDE_CODE_SHELL: '/bin/bash',
      // Commands can write here. By default it is a folder that the owner's own sessions use too.
      CLAUDE_CODE_TMPDIR: temporary,
      CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1',
      BASH_DEFAULT_TIMEOUT_MS: String(10 * MINUTE),
      BASH_MAX_TIMEOUT_MS: String(HOUR),
    },
  };
}

/** `client_composed` makes the CLI take the text as it is, with no `/command` and no `@file`. */
export function userMessage({ prompt, images }: Pick<Question, 'prompt' | 'images'>): object {
  const pictures = images.map(({ mediaType, bytes }) => ({
    type: 'image',
    source: { type: 'base64', media_type: mediaType, data: Buffer.from(bytes).toString('base64') },
  }));
  return {
    type: 'user',
    client_composed: true,
    message: { role: 'user', content: [...pictures, { type: 'text', text: prompt }] },
  };
}
