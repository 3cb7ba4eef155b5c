import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { type Cli, type Driver, homeOf } from './driver.ts';

/** A tool of the vendor's own, such as its search, is a key beside `functionDeclarations`. */
const Request = z.object({
  tools: z
    .array(z.looseObject({ functionDeclarations: z.array(z.object({ name: z.string() })).default([]) }))
    .default([]),
});

export function geminiLogin(cli: Cli): string {
  return join(cli.env.GEMINI_CLI_HOME ?? homeOf(cli), '.gemini', 'oauth_creds.json');
}

export const gemini: Driver = {
  name: 'gemini',
  signInCommand: 'gemini',
  keyVariable: /^(?:GEMINI_API_KEY|GOOGLE_GENAI_USE_VERTEXAI)$/,
  // Otherwise it starts a second copy of itself, with a larger heap.
  env: { GEMINI_CLI_NO_RELAUNCH: 'true', NO_BROWSER: 'true' },
  login: (cli) => Promise.resolve(existsSync(geminiLogin(cli)) ? 'subscription' : 'none'),
  selfCheck: {
    env: (url) => ({ GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: 'self-check' }),
    tools: (body) =>
      Request.parse(body).tools.flatMap(({ functionDeclarations, ...others }) => [
        ...functionDeclarations.map(({ name }) => name),
        ...Object.keys(others),
      ]),
  },
};
