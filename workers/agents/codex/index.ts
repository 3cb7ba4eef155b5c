import { z } from 'zod';
import type { TaskDriver } from '../driver.ts';
import { agentError } from '../problems.ts';
import { consult } from '../program.ts';
import { KEY_VARIABLES } from './config.ts';
import { reader } from './events.ts';
import { prepare } from './launch.ts';

const Named = z.object({ type: z.string(), name: z.string().optional() });
/** A namespace stands for the tools in it. */
const Tools = z
  .array(Named.extend({ tools: z.array(Named).optional() }))
  .default([])
  .transform((tools) => tools.flatMap((tool) => tool.tools ?? [tool]));
/** Newer models get their tools in an item of `input`. */
const Request = z.object({ tools: Tools, input: z.array(z.object({ tools: Tools })) });

export const codex: TaskDriver = {
  name: 'codex',
  signInCommand: 'codex login',
  keyVariable: new RegExp(`^(?:${KEY_VARIABLES.join('|')})$`),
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
