import { z } from 'zod';
import { parseJson } from '../../../core/json-text.ts';
import type { TaskDriver } from '../driver.ts';
import { agentError } from '../problems.ts';
import { consult } from '../program.ts';
import { reader } from './events.ts';
import { ANSWER_TOOLS, prepare, SEARCH_TOOL } from './launch.ts';

const Status = z.object({
  loggedIn: z.boolean(),
  authMethod: z.string(),
  apiKeySource: z.string().default('none'),
});
const Request = z.object({ tools: z.array(z.object({ name: z.string() })).default([]) });

export const claude: TaskDriver = {
  name: 'claude',
  signInCommand: 'claude auth login',
  keyVariable: /^(?:ANTHROPIC_(?:API_KEY|AUTH_TOKEN)|CLAUDE_CODE_USE_(?:BEDROCK|VERTEX|FOUNDRY))$/,
  searchTool: SEARCH_TOOL,
  env: {
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    // Otherwise `@path` in a prompt pulls that file in, even with no tools.
    CLAUDE_CODE_DISABLE_ATTACHMENTS: '1',
    CLAUDE_CODE_DISABLE_CLAUDE_MDS: '1',
    CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1',
    // Otherwise the CLI runs git in the worktree, outside the sandbox, to describe it.
    CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS: '1',
    // Despite its name, this switch widens the sandbox.
    CLAUDE_CODE_SUBPROCESS_ENV_SCRUB: '0',
    MAX_STRUCTURED_OUTPUT_RETRIES: '1',
  },
  async login(cli) {
    const { stdout, stderr } = await consult(cli, ['--setting-sources', '', 'auth', 'status']);
    const status = Status.safeParse(parseJson(stdout)).data;
    if (!status) throw agentError(cli, { kind: 'unsupported', why: stderr || stdout });
    if (!status.loggedIn) return 'none';
    return status.authMethod === 'api_key' || status.apiKeySource !== 'none' ? 'key' : 'subscription';
  },
  prepare,
  reader,
  selfCheck: {
    env: (url, folder) => ({
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: 'self-check',
      CLAUDE_CONFIG_DIR: folder,
    }),
    tools: (body) =>
      Request.parse(body)
        .tools.map(({ name }) => name)
        .filter((name) => !ANSWER_TOOLS.includes(name)),
  },
};
