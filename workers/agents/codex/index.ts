import { z } from 'zod';
import type { Driver } from '../driver.ts';
import { agentError } from '../problems.ts';
import { consult } from '../program.ts';
import { KEY_VARIABLES } from './config.ts';
import { reader } from './events.ts';
import { prepare } from './launch.ts';

const Tools = z.array(z.object({ type: z.string(), name: z.string().optional() })).default([]);
/** Newer models get their tools in an item of `input`. */
const Request = z.object({ tools: Tools, input: z.array(z.object({ tools: Tools })) });

export const codex: Driver = {
  name: 'codex',
  signInCommand: 'codex login',
  keyVariables: KEY_VARIABLES,
  searchTool: 'web_search',
  env: {},
  async login(cli) {
    const { exitCode, stdout, stderr } = await consult(cli, ['login', 'status']);
    const words = stdout + stderr;
    if (exitCode === 0) return /ChatGPT/.test(words) && !/API key/i.test(words) ? 'subscription' : 'key';
    if (exitCode === 1) return 'none';
    throw agentError(cli, { kind: 'unsupported', why: words });
  },
  prepare,
  reader,
  selfCheck: {
    env: (url, folder) => ({
      OPENAI_BASE_URL: `${url}/v1`,
      OPENAI_API_KEY: 'self-check',
      CODEX_HOME: folder,
    }),
    tools(body) {
      const { tools, input } = Request.parse(body);
      return [...tools, ...input.flatMap((item) => item.tools)].map(({ name, type }) => name ?? type);
    },
  },
};
