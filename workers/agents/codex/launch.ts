import { relative } from 'node:path';
import { z } from 'zod';
import { parseJson } from '../../../core/json-text.ts';
import { type Cli, type Launch, type Question, workingFolder } from '../driver.ts';
import { agentError } from '../problems.ts';
import { consult, type Save, saveIn } from '../program.ts';
import type { AgentAccess } from '../task.ts';
import { accountConfig, type Config, configArgs, featuresOff } from './config.ts';
import { opensLoopback, provenSandbox } from './sandbox.ts';

/** No config, rules or transcript. A repository's own config counts only where the ignored one trusts it. */
const FLAGS = [
  'exec',
  '--json',
  '--skip-git-repo-check',
  '--ephemeral',
  '--ignore-user-config',
  '--ignore-rules',
];

export const ALWAYS: Config = {
  approval_policy: 'never',
  web_search: 'disabled',
  project_doc_max_bytes: 0,
  check_for_update_on_startup: false,
  'analytics.enabled': false,
  'agents.enabled': false,
  'skills.include_instructions': false,
  'tools.experimental_request_user_input.enabled': false,
  ...featuresOff(
    'multi_agent',
    'apps',
    'plugins',
    'hooks',
    'goals',
    'memories',
    'tool_suggest',
    'sleep_tool',
  ),
  ...featuresOff('view_image', 'image_generation', 'browser_use', 'computer_use'),
  ...featuresOff('shell_snapshot', 'unbounded_connection_retries'),
};

/** Flags alone leave some tools on offer. The rest go with these entries in the model catalogue. */
const TOOLLESS_MODEL = {
  tool_mode: 'direct',
  shell_type: 'disabled',
  apply_patch_tool_type: null,
  multi_agent_version: null,
  experimental_supported_tools: [],
  supports_search_tool: false,
};
/** The short form of a request has no place for the vendor's own tools. */
const SEARCHING_MODEL = { use_responses_lite: false };
const Catalogue = z.object({ models: z.array(z.looseObject({ slug: z.string() })) });

/** `$name` would pull in the skill of that name. */
const MENTION = /\$(?=[\w:-])/g;
const ESCAPED_DOLLAR = String.raw`\u0024`;
export const DOLLAR_NOTE = `In the user's message, ${ESCAPED_DOLLAR} stands for a dollar sign. Write a plain $ yourself.`;

export const withoutMentions = (text: string): string => text.replace(MENTION, ESCAPED_DOLLAR);

/** Linux takes at most 128 KiB in one argument. */
const LONGEST_ARGUMENT = 100_000;

export async function prepare(cli: Cli, question: Question, folder: string): Promise<Launch> {
  const save = saveIn(folder);
  const { access } = question;
  const input = withoutMentions(question.prompt);
  const instructions =
    input === question.prompt ? question.instructions : `${question.instructions}\n\n${DOLLAR_NOTE}`;
  const mode =
    access.mode === 'full'
      ? await full(cli, access, instructions, save, folder)
      : await sealed(cli, access, instructions, save);

  const images = await Promise.all(
    question.images.map(({ mediaType, bytes }, index) =>
      save(`image-${index + 1}.${mediaType.slice(6)}`, bytes),
    ),
  );
  return {
    args: [
      ...FLAGS,
      // The option splits its value at commas, and the data folder's path may hold one.
      ...images.map((path) => `--image=${relative(workingFolder(access, folder), path)}`),
      ...configArgs({ ...ALWAYS, ...(await accountConfig(cli)), ...mode }),
      ...(cli.model ? [`--model=${cli.model}`] : []),
      `--output-schema=${await save('schema.json', JSON.stringify(question.schema))}`,
      '-',
    ],
    // It gives the end of a usage limit only as a time of day, in its own zone.
    env: { TZ: 'UTC' },
    input,
  };
}

export async function sealed(
  cli: Cli,
  { mode }: AgentAccess,
  instructions: string,
  save: Save,
): Promise<Config> {
  const searches = mode === 'research';
  const { stdout, stderr } = await consult(cli, ['debug', 'models', '--bundled']);
  const models = Catalogue.safeParse(parseJson(stdout)).data?.models;
  if (!models?.[0]) throw agentError(cli, { kind: 'unsupported', why: stderr || stdout });
  // A model that the catalogue lacks would get default tools.
  if (cli.model && !models.some(({ slug }) => slug === cli.model))
    models.push({ ...models[0], slug: cli.model });
  const catalogue = {
    models: models.map((model) => ({ ...model, ...TOOLLESS_MODEL, ...(searches && SEARCHING_MODEL) })),
  };
  return {
    ...(searches && { web_search: 'live' }),
    sandbox_mode: 'read-only',
    include_environment_context: false,
    include_permissions_instructions: false,
    model_catalog_json: await save('models.json', JSON.stringify(catalogue)),
    model_instructions_file: await save('instructions.md', instructions.trim() || 'Answer the user.'),
    ...featuresOff('shell_tool', 'unified_exec'),
  };
}

async function full(
  cli: Cli,
  { confinement, mcpServers }: Extract<AgentAccess, { mode: 'full' }>,
  instructions: string,
  save: Save,
  folder: string,
): Promise<Config> {
  const text =
    confinement.ports.length > 0 && !opensLoopback(confinement)
      ? `${instructions}\n\nYour commands cannot reach the project's local services. Loop X's own checks can.`
      : instructions;
  const servers = Object.entries(mcpServers).map(([name, url]): [string, Config] => [
    name,
    { url, default_tools_approval_mode: 'approve' },
  ]);
  return {
    ...(await provenSandbox(cli, confinement, folder)),
    mcp_servers: Object.fromEntries(servers),
    // A file replaces Codex's own guidance on coding, so it is only for text too long to be added to that.
    ...(Buffer.byteLength(JSON.stringify(text)) < LONGEST_ARGUMENT
      ? { developer_instructions: text }
      : { model_instructions_file: await save('instructions.md', text) }),
  };
}
