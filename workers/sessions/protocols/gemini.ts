import { join } from 'node:path';
import { z } from 'zod';
import { type Cli, hasOwnKey } from '../../agents/driver.ts';
import { geminiLogin } from '../../agents/gemini.ts';
import { saveIn } from '../../agents/program.ts';
import { lendLogin } from '../lend-login.ts';
import type { Protocol } from '../protocol.ts';
import { TOOL_SERVER } from '../tool-server.ts';
import { connectAcp } from './acp.ts';

/** Left to choose, it first asks another model which one to use. */
const DEFAULT_MODEL = 'pro';

const Reported = z
  .object({ inputTokens: z.number(), outputTokens: z.number(), thoughtTokens: z.number().catch(0) })
  .transform((used) => ({
    inputTokens: used.inputTokens,
    outputTokens: used.outputTokens + used.thoughtTokens,
    costUsd: null,
  }));

function authType(cli: Cli): string {
  if (!hasOwnKey(cli)) return 'oauth-personal';
  return cli.ownerEnv.GEMINI_API_KEY ? 'gemini-api-key' : 'vertex-ai';
}

/** Gemini CLI over ACP. It always saves its chat, so its home is the private folder, which goes at the end. */
export const gemini: Protocol = async (start) => {
  const { cli, folder, tools } = start;
  const save = saveIn(folder);
  const settings = {
    security: { auth: { selectedType: authType(cli) }, folderTrust: { enabled: false } },
    // As an allow-list, this turns every tool of its own off.
    tools: {
      core: tools.list.map(({ name }) => `mcp_${TOOL_SERVER}_${name}`),
      truncateToolOutputThreshold: 0,
    },
    // It looks for GEMINI.md in the folders above, the owner's home among them.
    context: { fileName: 'loopx-has-no-context-file.md', includeDirectoryTree: false },
    general: { enableAutoUpdate: false, enableAutoUpdateNotification: false, maxAttempts: 3 },
    privacy: { usageStatisticsEnabled: false },
    skills: { enabled: false },
    hooksConfig: { enabled: false },
    experimental: { enableAgents: false },
  };
  await save('.gemini/settings.json', JSON.stringify(settings));
  // It loads the nearest one, which might otherwise hold a key of the owner's.
  await save('.gemini/.env', '');
  if (!hasOwnKey(cli)) await lendLogin(start, geminiLogin(cli), join(folder, '.gemini', 'oauth_creds.json'));
  const env = {
    GEMINI_CLI_HOME: folder,
    GEMINI_SYSTEM_MD: await save('instructions.md', start.instructions.trim() || 'Answer the user.'),
    // It writes the whole conversation there after an error.
    TMPDIR: folder,
  };
  const args = ['--acp', '--extensions', 'none', `--model=${cli.model ?? DEFAULT_MODEL}`];
  return connectAcp(start, { args, env }, { usage: async (reported) => Reported.parse(reported) });
};
